-- A share that waits for an answer. It gives no access until it is accepted, which makes it rows
-- of `members`. One that was withdrawn must not come back, since it could still be accepted.
CREATE TABLE invitations (
    user_id   INTEGER NOT NULL REFERENCES users,
    book_id   INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    role      INTEGER NOT NULL,
    sender_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (user_id, book_id)
) WITHOUT ROWID;
CREATE INDEX invitations_by_book ON invitations (book_id);

-- Who declined or left a book. Only their own acceptance brings them into it again.
CREATE TABLE refusals (
    user_id INTEGER NOT NULL REFERENCES users,
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    PRIMARY KEY (user_id, book_id)
) WITHOUT ROWID;

-- The last assignment's id when the tutor was added. Tasks up to it are of an earlier arrangement.
ALTER TABLE tutors ADD COLUMN tasks_after INTEGER NOT NULL DEFAULT 0;

-- The learner's study days. With neither, the task waits for an answer.
ALTER TABLE assignments ADD COLUMN accepted_on TEXT;
ALTER TABLE assignments ADD COLUMN declined_on TEXT;
UPDATE assignments SET accepted_on = first_day;

-- Milestones and sources wait in the trash as entries do. In every table, `trashed_by` is
-- NULL on a deleted row once it has passed to the book's owners.
ALTER TABLE milestones ADD COLUMN trashed_at INTEGER;
ALTER TABLE milestones ADD COLUMN trashed_by INTEGER REFERENCES users;
ALTER TABLE sources ADD COLUMN trashed_at INTEGER;
ALTER TABLE sources ADD COLUMN trashed_by INTEGER REFERENCES users;

-- The row that `about` names, so that the name can go when that row goes for good.
ALTER TABLE audit ADD COLUMN about_table TEXT;  -- entries, milestones or sources
ALTER TABLE audit ADD COLUMN about_id INTEGER;
