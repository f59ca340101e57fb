"""Writing a collection in schema 11, which every version of Anki reads."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, time
from itertools import chain
from typing import Any

from hardway import markup
from hardway.collection.books import Book
from hardway.collection.note_types import NoteType
from hardway.exchange.anki.log import FIRST_DAY
from hardway.exchange.anki.mathjax import to_html
from hardway.exchange.anki.rows import FIELD_SEPARATOR, Card, Note
from hardway.exchange.anki.scratch import Scratch
from hardway.exchange.anki.setup import NO_LIMIT
from hardway.markup import TextFormat
from hardway.storage import batches, marks

_COLUMNS = {
    "col": "crt mod scm ver dty usn ls conf models decks dconf tags",
    "notes": "guid mid mod tags flds sfld csum usn flags data",
    "cards": "nid did ord mod type queue due ivl factor reps lapses flags data usn left odue odid",
    "revlog": "ease type time ivl factor lastIvl cid usn",
}
_NOT_SYNCED = -1
_FIRST_ID = 1_000_000_000_000  # Anki's ids are instants, and 1 is taken by its defaults
_OCCLUSION_TYPE = 6
_LATEX_START = "\\documentclass{article}\n\\usepackage{amsmath,amssymb}\n\\pagestyle{empty}\n\\begin{document}\n"


class Ids:
    """Ids are instants, so rows of one instant take the free milliseconds that follow it."""

    def __init__(self) -> None:
        self._last: dict[int, int] = {}  # for each id in use, the latest given in its place

    def free(self, wanted: int) -> int:
        given = self._last.get(wanted, wanted)
        while given in self._last:
            given += 1
        self._last[given] = self._last[wanted] = given
        return given


class Writer:
    def __init__(self, db: Scratch) -> None:
        self._db = db
        for table, columns in _COLUMNS.items():
            db.execute(
                f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {', '.join(columns.split())})"
            )
        db.execute("CREATE TABLE graves (usn, oid, type)")

    def add_notes(self, notes: Iterable[Note]) -> None:
        rows = [(*note, *_first_field(note)) for note in notes]
        self._db.wait()  # notes can be long, so they must not pile up
        self._add("notes", rows, f"{_NOT_SYNCED}, 0, ''")

    def add_cards(self, cards: Iterable[Card]) -> None:
        rows = ((*card[:3], card.ordinal - 1, *card[4:]) for card in cards)
        self._add("cards", rows, f"{_NOT_SYNCED}, 0, 0, 0")
        self._db.execute("CREATE INDEX ix_cards_nid ON cards (nid)")

    def add_reviews(self, rows: Iterable[Sequence[int]]) -> None:
        self._add("revlog", rows, str(_NOT_SYNCED))
        self._db.execute("CREATE INDEX ix_revlog_cid ON revlog (cid)")

    def finish(
        self, note_types: Mapping[int, NoteType], books: Iterable[Book], config: dict[str, Any]
    ) -> None:
        decks = {1: _deck(1, "Default", "")}
        presets = {1: _preset(1, "Default")}
        for book in books:
            number = deck_id(book)
            decks[number] = _deck(number, book.path, to_html(book.description))
            presets[number] = _preset(number, book.path, book)
        created = int(datetime.combine(FIRST_DAY, time(12), UTC).timestamp())
        config = config | {"schedVer": 2, "sched2021": True, "creationOffset": 0}
        models = {number: _model(number, each) for number, each in note_types.items()}
        parts = map(json.dumps, (config, models, decks, presets, {}))
        row = 1, created, created * 1000, created * 1000, 11, 0, 0, 0, *parts
        self._db.execute(f"INSERT INTO col VALUES ({marks(row)})", row)
        self._db.commit()

    def _add(self, table: str, rows: Iterable[Sequence[object]], constants: str) -> None:
        """`constants` is SQL for the last columns, which are the same in every row."""
        for batch in batches(rows, 250):
            values = ", ".join([f"({marks(batch[0])}, {constants})"] * len(batch))
            self._db.execute(f"INSERT INTO {table} VALUES {values}", [*chain.from_iterable(batch)])


def _first_field(note: Note) -> tuple[str, int]:
    """Its text, by which Anki sorts, and a checksum, by which it finds duplicates."""
    first = markup.plain(note.fields.partition(FIELD_SEPARATOR)[0], TextFormat.HTML)
    return first, int.from_bytes(hashlib.sha1(first.encode(), usedforsecurity=False).digest()[:4])


def deck_id(book: Book) -> int:
    return 1 if book.path.casefold() == "default" else id_for(book.path.casefold())


def id_for(name: str) -> int:
    """The same at every export, so that Anki updates what it has and adds no second one."""
    return _FIRST_ID + int(hashlib.sha256(name.encode()).hexdigest(), 16) % (_FIRST_ID // 2)


def _common(number: int, name: str) -> dict[str, Any]:
    return {"id": number, "name": name, "mod": 0, "usn": _NOT_SYNCED}


def _model(number: int, note_type: NoteType) -> dict[str, Any]:
    looks = {"sticky": False, "rtl": False, "font": "Arial", "size": 20}
    is_occlusion = "image-occlusion-container" in note_type.templates[0].front
    return _common(number, note_type.name) | {
        "type": int(note_type.is_cloze),
        "sortf": 0,
        "did": None,
        "flds": [{"name": name, "ord": n, **looks} for n, name in enumerate(note_type.fields)],
        "tmpls": [
            {"name": name, "ord": n, "qfmt": front, "afmt": back, "bqfmt": "", "bafmt": ""}
            for n, (name, front, back) in enumerate(note_type.templates)
        ],
        "css": note_type.css,
        "latexPre": _LATEX_START,
        "latexPost": "\\end{document}",
        "req": [],
        **({"originalStockKind": _OCCLUSION_TYPE} if is_occlusion else {}),
    }


def _deck(number: int, path: str, description: str) -> dict[str, Any]:
    counters = {f"{name}Today": [0, 0] for name in ("new", "rev", "lrn", "time")}
    rest = {"desc": description, "conf": number, "dyn": 0, "collapsed": False}
    return _common(number, path) | counters | rest


def _preset(number: int, name: str, book: Book | None = None) -> dict[str, Any]:
    """Anki's usual steps, which we have no settings for, and the book's limits and policy."""
    reviews = book.reviews_per_day if book else None
    steps = {"delays": [1, 10], "ints": [1, 4, 0], "initialFactor": 2500, "order": 1}
    growth = {"ease4": 1.3, "hardFactor": 1.2, "ivlFct": 1, "maxIvl": 36_500}
    return _common(number, name) | {
        "new": steps | {"perDay": min(book.new_per_day, NO_LIMIT) if book else 20},
        "rev": growth | {"perDay": NO_LIMIT if reviews is None else min(reviews, NO_LIMIT)},
        "lapse": {"delays": [10], "leechAction": 1, "leechFails": 8, "minInt": 1, "mult": 0},
        "maxTaken": 60,
        "autoplay": True,
        "replayq": True,
        "timer": 0,
        "dyn": False,
        "desiredRetention": book.policy.retention if book else 0.9,
        "fsrsParams6": (book and book.policy.parameters) or [],
    }
