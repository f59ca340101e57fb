CREATE FUNCTION member_changed() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO withdrawals
    SELECT identity, 'book', OLD.book_id, coalesce(NEW.role, 0) FROM users
    WHERE id = OLD.user_id AND identity IS NOT NULL
    ON CONFLICT (person, kind, subject) DO UPDATE SET level = excluded.level;
    RETURN NULL;
END $$;
CREATE TRIGGER member_changed AFTER DELETE OR UPDATE OF role ON members
FOR EACH ROW EXECUTE FUNCTION member_changed();

CREATE FUNCTION tutor_removed() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO withdrawals
    SELECT t.identity, 'learner', l.identity, 0 FROM users t, users l
    WHERE t.id = OLD.tutor_id AND l.id = OLD.learner_id AND t.identity || l.identity IS NOT NULL
    ON CONFLICT (person, kind, subject) DO UPDATE SET level = 0;
    RETURN NULL;
END $$;
CREATE TRIGGER tutor_removed AFTER DELETE ON tutors FOR EACH ROW EXECUTE FUNCTION tutor_removed();
