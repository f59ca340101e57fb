-- What cards since removed for good had added to `daily_totals`. The tasks that those answers
-- finished stay finished.
CREATE TABLE erased_totals (
    user_id      INTEGER NOT NULL REFERENCES users,
    day          TEXT NOT NULL,
    book_id      INTEGER NOT NULL,
    recall_tests INTEGER NOT NULL,
    new_cards    INTEGER NOT NULL,
    PRIMARY KEY (user_id, day, book_id)
) WITHOUT ROWID;
