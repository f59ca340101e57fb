"""Reading a collection's tables. The file is untrusted, so every value is checked."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_ROWS, MAX_TEXT_BYTES
from hardway.exchange.anki import setup
from hardway.exchange.anki.package import not_from_anki, too_new
from hardway.exchange.anki.rows import Card, Note, Review, ReviewKind
from hardway.exchange.zipped import damaged

_NEWEST_SCHEMA = 18
_TABLES = {"col", "notes", "cards", "revlog"}
_FIRST_PAGES = "SELECT lower(name), rootpage FROM sqlite_master WHERE type IN ('table', 'view')"


def _whole(*columns: str) -> str:
    """SQLite lets any column hold anything."""
    return ", ".join(f"coalesce(CAST({column} AS INTEGER), 0)" for column in columns)


def _text(*columns: str) -> str:
    return ", ".join(f"coalesce(CAST({column} AS TEXT), '')" for column in columns)


# A filtered deck borrows a card, and keeps its home and due day in `odid` and `odue`.
_HOME = "iif(odid, odid, did)"
_DUE = "iif(odid AND odue, odue, due)"
_NOTES = f"""
    SELECT {_whole("id")}, {_text("guid")}, {_whole("mid", "mod")}, {_text("tags", "flds")}
    FROM notes WHERE rowid = ?"""
_CARDS = f"""
    SELECT {_whole("id", "nid", _HOME, "ord + 1", "mod", "type", "queue", _DUE)},
           {_whole("ivl", "factor", "reps", "lapses", "flags")}, {_text("data")}
    FROM cards WHERE nid = ? ORDER BY ord, id"""
_REVIEWS = f"""
    SELECT {_whole("id", "ease", "type", "time", "ivl", "factor")}
    FROM revlog WHERE cid = ? ORDER BY id"""


class Collection:
    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db = db
        self._check(name)
        db.execute("CREATE INDEX hardway_cards ON cards (nid)")
        # It covers `_REVIEWS`, since a card's reviews lie scattered through the table.
        db.execute("CREATE INDEX hardway_revlog ON revlog (cid, id, ease, type, time, ivl, factor)")
        db.execute("PRAGMA query_only = ON")
        try:
            self.setup = setup.read(db)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            raise damaged(name) from None

    def _check(self, name: str) -> None:
        # A view, a virtual table or a computed column could make a query run for ever.
        pages = dict(self._db.execute(_FIRST_PAGES).fetchall())
        if not pages.keys() >= _TABLES:
            raise not_from_anki(name)
        for table in pages.keys() & (_TABLES | setup.TABLES):
            computed = "SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden"
            if not pages[table] or self._value(computed, table):
                raise not_from_anki(name)
            if self.count(table) > MAX_ROWS:
                raise HardwayError(
                    "{name} has more than the limit of {limit:,} cards or reviews; export it deck by deck.",
                    name=name,
                    limit=MAX_ROWS,
                )
        if (self._value(f"SELECT {_whole('ver')} FROM col") or 0) > _NEWEST_SCHEMA:
            raise too_new(name)

    def count(self, table: str) -> int:
        return int(self._value(f"SELECT count(*) FROM {table}"))

    def notes(self) -> Iterator[Note]:
        """In the order in which Anki would show their new cards, which is how ours are shown."""
        # Without the `+`, SQLite ignores the index on a `nid` that has no type, as in our exports.
        order = self._db.execute(
            f"""SELECT rowid FROM notes
                ORDER BY (SELECT min({_DUE}) FROM cards WHERE nid = +notes.id AND type = 0), id"""
        )
        for place in order:
            yield Note(*self._db.execute(_NOTES, place).fetchone())

    def cards(self, note: Note) -> list[Card]:
        return [Card(*row) for row in self._db.execute(_CARDS, (note.id,))]

    def reviews(self, card: Card) -> list[Review]:
        reviews = [Review(*row) for row in self._db.execute(_REVIEWS, (card.id,))]
        return list(map(_with_four_buttons, reviews)) if self.setup.first_scheduler else reviews

    def borrowed(self) -> dict[int, int]:
        """The filtered deck of each card that is in one."""
        return dict(self._db.execute(f"SELECT {_whole('id', 'did')} FROM cards WHERE odid"))

    def repeated_guids(self) -> set[int]:
        """Notes that share an earlier one's guid, as those of generated decks may."""
        found = self._db.execute(
            "SELECT id FROM notes WHERE id NOT IN (SELECT min(id) FROM notes GROUP BY guid)"
        )
        return {note_id for (note_id,) in found}

    def cards_without_notes(self) -> int:
        return int(
            self._value("SELECT count(*) FROM cards WHERE nid NOT IN (SELECT id FROM notes)")
        )

    def reviews_without_cards(self) -> int:
        return int(
            self._value("SELECT count(*) FROM revlog WHERE cid NOT IN (SELECT id FROM cards)")
        )

    def home_decks(self) -> list[setup.Deck]:
        """Those that have cards of their own."""
        decks = self.setup.decks
        used = self._db.execute(f"SELECT DISTINCT {_HOME} FROM cards")
        return [decks[deck_id] for (deck_id,) in used if deck_id in decks]

    def empty_decks(self) -> list[setup.Deck]:
        """Anki's Default deck is always there, and is not counted."""
        decks = self.setup.decks
        paths = [deck.path.split("::") for deck in self.home_decks()]
        filled = {"::".join(path[: n + 1]) for path in paths for n in range(len(path))}
        return [d for n, d in decks.items() if n != 1 and not d.filtered and d.path not in filled]

    def is_scheduled_by_sm2(self) -> bool:
        """A deck's package does not name its scheduler, but FSRS leaves a stability on cards."""
        studied = self._value("SELECT 1 FROM cards WHERE type <> 0")
        stability = self._value("""SELECT 1 FROM cards WHERE instr(data, '"s":')""")
        return bool(studied and not (self.setup.fsrs or stability))

    def _value(self, sql: str, *params: object) -> Any:
        row = self._db.execute(f"{sql} LIMIT 1", params).fetchone()
        return row and row[0]


@contextmanager
def open_collection(copy: Path, name: str) -> Iterator[Collection]:
    """`copy` is a scratch file, and is written to."""
    try:
        with closing(sqlite3.connect(copy, isolation_level=None)) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_TEXT_BYTES)
            db.create_collation("unicase", _compare_folded)
            for pragma in ("trusted_schema = OFF", "cell_size_check = ON", "synchronous = OFF"):
                db.execute(f"PRAGMA {pragma}")
            yield Collection(db, name)
    except (sqlite3.DatabaseError, UnicodeDecodeError):  # our own database raises our own errors
        raise damaged(name) from None


def _compare_folded(first: str, second: str) -> int:
    return (first.casefold() > second.casefold()) - (first.casefold() < second.casefold())


def _with_four_buttons(review: Review) -> Review:
    """Anki's first scheduler had no Hard button while a card was being learned."""
    learning = review.kind in (ReviewKind.LEARNING, ReviewKind.RELEARNING)
    return (
        review._replace(grade=review.grade + 1) if learning and review.grade in (2, 3) else review
    )
