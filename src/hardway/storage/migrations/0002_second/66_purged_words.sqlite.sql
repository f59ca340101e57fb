-- FTS5 keeps the words of deleted entries until their part of the index is merged.
INSERT INTO search (search) VALUES ('optimize');
