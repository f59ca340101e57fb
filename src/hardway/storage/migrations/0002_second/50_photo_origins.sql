-- The original that each cleaned photo was made from, so that one which was tried and never saved
-- goes for good with it. No foreign keys, as in `photo_texts`.
CREATE TABLE photo_origins (
    name     TEXT NOT NULL,
    original TEXT NOT NULL,
    PRIMARY KEY (original, name)
) WITHOUT ROWID;
