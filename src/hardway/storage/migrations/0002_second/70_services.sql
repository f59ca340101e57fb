-- What each user's calendar was last told of an event. It is outside the journal and refers to no
-- row, because a SEQUENCE must go on rising through an undo, a deletion and a restore.
CREATE TABLE calendar_events (
    milestone TEXT NOT NULL,                   -- its uid
    entry_id  INTEGER NOT NULL,                -- the lesson of an action; 0 for the review itself
    user_id   INTEGER NOT NULL,
    digest    TEXT NOT NULL,                   -- of the event's content
    sequence  INTEGER NOT NULL,
    stamp     INTEGER NOT NULL,
    PRIMARY KEY (milestone, entry_id, user_id)
) WITHOUT ROWID;

-- What format 1 told every user, so that each event's next SEQUENCE is higher.
INSERT INTO calendar_events SELECT uid, 0, 0, '', revision - 1, revised_at FROM milestones;
INSERT INTO calendar_events
SELECT m.uid, a.entry_id, 0, '', count(*) - 1, max(a.at)
FROM actions a JOIN milestones m ON m.id = a.milestone_id GROUP BY m.uid, a.entry_id;
