-- Format 1 left the names of what it removed for good in the audit log. Its lines name no row, so
-- a line keeps its words only if something that still exists accounts for them.
UPDATE audit SET book = NULL, about = CASE WHEN about IN (SELECT name FROM users) THEN about ELSE '' END
WHERE book_id NOT IN (SELECT id FROM books) AND book_id IS NOT NULL;

UPDATE audit SET about = ''
WHERE action IN ('Add a book', 'Change a book', 'Delete a book', 'Move entries', 'Paste notes')
  AND id < (SELECT max(id) FROM audit WHERE action = 'Empty the trash')
  AND NOT EXISTS (SELECT 1 FROM books WHERE replace(about || '|', name || '|', '') <> about || '|');

UPDATE audit SET about = ''
WHERE action IN ('Add a milestone', 'Add a source', 'Rename a source')
  AND id < (SELECT max(id) FROM audit
            WHERE action IN ('Empty the trash', 'Delete a milestone', 'Delete a source'))
  AND about NOT IN (SELECT title FROM milestones UNION SELECT title FROM sources);

-- An entry accounts for a line if it was written in the minute before, and holds the line's words.
CREATE TABLE written AS
SELECT revised_at, replace(replace(replace(replace(
           substr(content, 1, 1000), '\"', '"'), '\n', ''), '\', ''), ' ', '') AS words
FROM (SELECT revised_at, content FROM entries
      UNION ALL SELECT revised_at, content FROM revisions) AS versions
WHERE EXISTS (SELECT 1 FROM audit WHERE action = 'Empty the trash');
CREATE INDEX written_by_time ON written (revised_at);

UPDATE audit SET about = ''
WHERE action IN ('Add a card', 'Log a mistake', 'Capture a lesson', 'Promote a correction')
  AND id < (SELECT max(id) FROM audit WHERE action = 'Empty the trash')
  AND NOT EXISTS (
      SELECT 1 FROM written WHERE revised_at BETWEEN audit.at - 60000 AND audit.at
      AND words <> replace(
          words, replace(replace(replace(replace(about, '\n', ''), '\', ''), ' ', ''), '…', ''), ''));
DROP TABLE written;
