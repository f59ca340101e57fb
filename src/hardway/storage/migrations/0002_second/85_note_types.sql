-- Basic, reversed and cloze are in the code. A row keeps its id through every edit.
CREATE TABLE note_types (
    id         TEXT PRIMARY KEY,               -- 16 hex digits
    definition TEXT NOT NULL,                  -- JSON: name, fields and templates
    numbers    TEXT NOT NULL,                  -- JSON: each template's card ordinal; empty: 1, 2, 3…
    css        TEXT NOT NULL,
    files      TEXT NOT NULL,                  -- JSON: media names, by the names that its code uses
    anki_id    INTEGER,
    other      TEXT NOT NULL                   -- JSON: another program's settings, to give back
);
INSERT INTO note_types
SELECT t.id, t.definition, '[]', coalesce(a.css, ''), '{}', a.anki_id, '{}'
FROM card_types t LEFT JOIN anki_note_types a ON a.type_id = t.id;
DROP TABLE anki_note_types;
DROP TABLE card_types;
