"""Whether a user's later operations depend on an earlier one, which then cannot be undone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hardway.accounts import Session
from hardway.base.errors import ConflictError
from hardway.base.language import Phrase
from hardway.collection import text
from hardway.collection.books import Library
from hardway.storage import Database, journal, marks
from hardway.storage.journal import PastOperation, Touched

_HISTORY = "history"  # a card's events, counted as one row
_Rows = set[tuple[str, tuple[object, ...]]]  # each a table and a primary key


@contextmanager
def protected(
    db: Database, undone: PastOperation, later: Sequence[PastOperation]
) -> Iterator[None]:
    """Around a revert. Refuse if later work changed one of its rows, or goes by a cascade."""
    own = _rows(db, undone) | _in_its_books(db, undone) if later else set()
    standing = []
    for operation in later:
        rows = _rows(db, operation)
        if not own.isdisjoint(rows):
            raise _needed_by(operation)
        standing += [(operation, row) for row in rows if _exists(db, *row)]
    yield
    for operation, row in standing:
        if not _exists(db, *row):
            raise _needed_by(operation)


def require_sound_books(session: Session, touched: Touched) -> None:
    """After a revert: nothing has moved back into the trash or into itself, or to a taken name."""
    library = Library(session)
    names = Counter((book.kind, text.fold(book.path)) for book in library)
    for book in library:
        if book.id in touched["books"] and names[book.kind, text.fold(book.path)] > 1:
            raise ConflictError(
                "That cannot be undone, because another book is named {name} now.", name=book.path
            )
    homes = {
        session.db.value("SELECT book_id FROM collection_cards WHERE id = ?", (card,))
        for card, columns in touched["cards"].items()
        if "book_id" in columns and "trashed_at" not in columns
    }
    homes.update(
        book
        for book, columns in touched["books"].items()
        if "parent_id" in columns and "trashed_at" not in columns
    )
    if any(book not in library for book in homes - {None}):
        raise journal.depended_on()


def _rows(db: Database, operation: PastOperation) -> _Rows:
    cards = db.column("SELECT card_id FROM standing_events WHERE operation_id = ?", (operation.id,))
    for made in journal.inserted_ids(db, operation.id, "cards"):
        cards += made
    return {*journal.changed_rows(db, operation.id), *((_HISTORY, (card,)) for card in cards)}


def _in_its_books(db: Database, operation: PastOperation) -> _Rows:
    """The entries that are now in the books which the operation made."""
    return {
        ("entries", (entry,))
        for made in journal.inserted_ids(db, operation.id, "books")
        for entry in db.column(
            f"SELECT id FROM collection_entries WHERE book_id IN ({marks(made)})", made
        )
    }


def _exists(db: Database, table: str, key: tuple[object, ...]) -> bool:
    return table != _HISTORY and journal.has_row(db, table, key)


def _needed_by(operation: PastOperation) -> ConflictError:
    return ConflictError(
        "That cannot be undone, because later work depends on it: “{action}”. Undo that first.",
        action=Phrase(operation.label),
    )
