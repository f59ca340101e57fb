"""Each entry gains a global id, and a column for the note type that its content names."""

from hardway.storage.database import Database

_MADE = """coalesce((SELECT r.revised_at FROM revisions r
                     WHERE r.entry_id = entries.id AND r.revision = 1), revised_at)"""


def run(db: Database) -> None:
    is_sqlite = db.dialect == "sqlite"
    made = f"printf('%x', {_MADE})" if is_sqlite else f"to_hex({_MADE})"
    before_type = '"details":{"type":"'
    start = f"{'instr' if is_sqlite else 'strpos'}(content, '{before_type}') + {len(before_type)}"
    # The ids are those under which format 1 gave its notes to Anki. They are not unique, since
    # two people may import one deck.
    db.run_schema(
        f"""
        ALTER TABLE entries ADD COLUMN guid TEXT NOT NULL DEFAULT '';
        ALTER TABLE entries ADD COLUMN note_type TEXT REFERENCES note_types DEFERRABLE;
        UPDATE entries SET
            guid = coalesce(
                (SELECT nullif(entries.external_id, '') FROM anki_notes a
                 WHERE a.entry_id = entries.id),
                'hardway-' || id || '-' || {made}),
            note_type = (SELECT t.id FROM note_types t WHERE t.id = substr(content, {start}, 16));
        CREATE INDEX entries_by_guid ON entries (guid);
        CREATE INDEX entries_by_note_type ON entries (note_type) WHERE note_type IS NOT NULL;
        """
    )
