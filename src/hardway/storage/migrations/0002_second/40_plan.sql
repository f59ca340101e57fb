-- What cards since removed for good had added to `daily_totals`. The tasks that those answers
-- finished stay finished, and their days stay in the streak.
CREATE TABLE erased_totals (
    user_id      INTEGER NOT NULL REFERENCES users,
    day          TEXT NOT NULL,
    book_id      INTEGER NOT NULL,
    recall_tests INTEGER NOT NULL,
    new_cards    INTEGER NOT NULL,
    PRIMARY KEY (user_id, day, book_id)
) WITHOUT ROWID;

-- Days that broke a streak, noted before the cards that waited on them are removed for good.
CREATE TABLE missed_days (
    user_id INTEGER NOT NULL REFERENCES users,
    day     TEXT NOT NULL,
    PRIMARY KEY (user_id, day)
) WITHOUT ROWID;

-- The learner's study day on which the task, or its tutor, was removed.
ALTER TABLE assignments ADD COLUMN removed_on TEXT;
