-- What each user's files were called when they came. One file may have had several names.
CREATE TABLE media_names (
    name     TEXT NOT NULL REFERENCES media ON DELETE CASCADE,
    user_id  INTEGER NOT NULL REFERENCES users,
    original TEXT NOT NULL,                    -- in Unicode's composed form, with no folder
    PRIMARY KEY (name, user_id, original)
) WITHOUT ROWID;
CREATE INDEX media_names_by_original ON media_names (user_id, original);
