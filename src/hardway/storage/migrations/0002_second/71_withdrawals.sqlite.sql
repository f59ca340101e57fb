CREATE TRIGGER member_removed AFTER DELETE ON members BEGIN
    INSERT OR REPLACE INTO withdrawals
    SELECT identity, 'book', OLD.book_id, 0 FROM users WHERE id = OLD.user_id AND identity IS NOT NULL;
END;

CREATE TRIGGER member_changed AFTER UPDATE OF role ON members BEGIN
    INSERT OR REPLACE INTO withdrawals
    SELECT identity, 'book', OLD.book_id, NEW.role FROM users WHERE id = OLD.user_id AND identity IS NOT NULL;
END;

CREATE TRIGGER tutor_removed AFTER DELETE ON tutors BEGIN
    INSERT OR REPLACE INTO withdrawals
    SELECT t.identity, 'learner', l.identity, 0 FROM users t, users l
    WHERE t.id = OLD.tutor_id AND l.id = OLD.learner_id AND t.identity || l.identity IS NOT NULL;
END;
