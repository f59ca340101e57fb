"""What undoing an operation would reach in a shared store: books, and rows that others use too."""

from typing import Any

from hardway.accounts import Session, access, members
from hardway.accounts.access import Role
from hardway.collection import presets
from hardway.storage import batches, journal, marks

# For each table that belongs to a book: a key column, and the table in which that is the id.
_CONTENT = {
    "entries": ("id", "entries"),
    "cards": ("id", "cards"),
    "sources": ("id", "sources"),
    "source_versions": ("source_id", "sources"),
    "milestones": ("id", "milestones"),
    "pins": ("milestone_id", "milestones"),
    "actions": ("id", "actions"),
    "syntheses": ("id", "syntheses"),
}
_OTHER_KEYS = {
    "books": "id",
    "presets": "id",
    "media": "name",
    "media_holders": "name",
    "note_types": "id",
}
_PEOPLE = ("members", "invitations")


class Reach:
    def __init__(self, session: Session, operation_id: int) -> None:
        self._session, self._db = session, session.db
        columns = {table: column for table, (column, _) in _CONTENT.items()} | _OTHER_KEYS
        self._keys = journal.keys(self._db, operation_id, columns)
        shared = journal.keys(self._db, operation_id, dict.fromkeys(_PEOPLE, "book_id"))
        self._books = self._keys["books"].union(*shared.values())
        self._books.update(presets.books_of(self._db, self._keys["presets"]))
        self._invited = journal.keys(self._db, operation_id, {"invitations": "user_id"})[
            "invitations"
        ]
        self._invited_to = shared["invitations"]
        self._members = {book: members.roles_in(self._db, book) for book in shared["members"]}

    def require_roles(self) -> None:
        """Call before and after reverting: rows may have moved since, and may move back."""
        for book_id in self._existing("SELECT id FROM collection_books", self._books):
            access.require(self._session, book_id, Role.OWNER)
        for table, (_, home) in _CONTENT.items():
            column = "book_id"
            if home in ("actions", "syntheses"):
                column = "(SELECT book_id FROM milestones m WHERE m.id = milestone_id)"
            elif home == "entries":  # a flashcard is in the deck of each of its cards
                column = f"""coalesce((SELECT c.book_id FROM collection_cards c JOIN accounts_members m USING (book_id)
                    WHERE c.entry_id = entries.id AND m.user_id = {self._session.user.id:d}
                    ORDER BY m.role DESC LIMIT 1), book_id)"""
            for book_id in self._existing(f"SELECT {column} FROM {home}", self._keys[table]):
                access.require(self._session, book_id, Role.EDITOR)

    def require_sound_members(self) -> None:
        """Call after reverting. Someone's answer is later work too: no undo overrules it."""
        db = self._db
        has_accepted = any(self._invited & members.roles_in(db, b).keys() for b in self._invited_to)
        is_forced_back = any(
            (members.roles_in(db, book).keys() - before.keys()) & members.who_refused(db, book)
            for book, before in self._members.items()
        )
        if has_accepted or is_forced_back or not members.are_sound(db, self._books):
            raise journal.depended_on()

    def stored_once(self) -> dict[str, set[Any]]:
        """Files and card types, which later work uses without writing to them."""
        files, types = self._keys["media"] | self._keys["media_holders"], self._keys["note_types"]
        return dict.fromkeys(["media", "media_holders"], files) | {"note_types": types}

    def used_by_others(self) -> dict[str, set[Any]]:
        """Files and card types are stored once, by whoever brings them first."""
        db, me = self._db, self._session.user.id
        held = "SELECT 1 FROM media_holders WHERE name = ? AND user_id <> ? LIMIT 1"
        in_use = """SELECT 1 FROM collection_entries WHERE note_type = ?
                    AND book_id IN (SELECT book_id FROM accounts_members WHERE user_id <> ?)
                    AND author_id <> ? LIMIT 1"""
        media = {name for name in self._keys["media"] if db.value(held, (name, me))}
        types = {t for t in self._keys["note_types"] if db.value(in_use, (t, me, me))}
        return {"media": media} | {"note_types": types}

    def _existing(self, select: str, ids: set[Any]) -> set[int]:
        return {
            found
            for batch in batches(ids)
            for found in self._db.column(f"{select} WHERE id IN ({marks(batch)})", batch)
        }
