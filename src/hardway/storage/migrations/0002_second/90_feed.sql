-- The change feed: a row for each write, holding the keys of what it changed and none of its text.
CREATE TABLE feed (
    stream  INTEGER NOT NULL,                  -- a user's id for their own rows; 0 for shared ones
    number  INTEGER NOT NULL,                  -- from 1 in each stream, with no gaps
    nonce   INTEGER NOT NULL,                  -- random: tells it from that number in a restored dump
    changed TEXT NOT NULL,                     -- JSON: keys, by table
    PRIMARY KEY (stream, number)
) WITHOUT ROWID;
