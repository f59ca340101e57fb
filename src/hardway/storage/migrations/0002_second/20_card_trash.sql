-- A card goes to the trash by itself, since its siblings may lie in other decks. Its entry is in
-- the trash when it has no live card left. A dropped card that keeps `trashed_at` was removed for
-- good, and no edit makes it again.
ALTER TABLE cards ADD COLUMN trashed_at INTEGER;
ALTER TABLE cards ADD COLUMN trashed_by INTEGER REFERENCES users;
CREATE INDEX cards_in_trash ON cards (book_id, dropped, trashed_at) WHERE trashed_at IS NOT NULL;

-- It lies in the trash of whoever deleted the entry if they edit its deck, and else in an owner's.
UPDATE cards SET
    trashed_at = (SELECT e.trashed_at FROM entries e WHERE e.id = cards.entry_id),
    trashed_by = coalesce(
        (SELECT m.user_id FROM entries e JOIN members m ON m.user_id = e.trashed_by
         WHERE e.id = cards.entry_id AND m.book_id = cards.book_id AND m.role >= 2),
        (SELECT min(m.user_id) FROM members m WHERE m.book_id = cards.book_id AND m.role = 3))
WHERE dropped = 0 AND entry_id IN (SELECT id FROM entries WHERE trashed_at IS NOT NULL);
