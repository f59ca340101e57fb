"""The collection as Anki keeps it. Its library makes the decks; the rows go in by SQL."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from hashlib import sha1
from pathlib import Path

from anki.collection import Collection

from benchmarks.speed import collection
from benchmarks.speed.in_anki import FILE
from benchmarks.speed.lives import LIVES, lives
from hardway.base import clock
from hardway.study.events import Event

_FIRST_ID = 1_500_000_000_000  # an id is the millisecond at which its note or card was made
_LEARNING, _REVIEW = 0, 1  # kinds of review
_NEW_CARD, _REVIEW_CARD = 0, 2  # a card's type, and its queue


def build(folder: Path, size: int) -> None:
    folder.mkdir()
    col = Collection(str(folder / FILE))
    col.set_config("fsrs", True)
    decks = [col.decks.id(path) for path in collection.DECKS]
    for deck in col.decks.all():  # a preset's limit stops at 9,999
        col.decks.save(deck | {"reviewLimit": collection.NO_LIMIT})
    col.decks.select(col.decks.id(collection.ROOT))
    basic, day_number = col.models.by_name("Basic")["id"], col.sched.today
    col.close()

    today = clock.study_day(clock.now(), None, 4)
    histories = lives(today)
    with closing(sqlite3.connect(folder / FILE)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA cache_size = -1000000")
        db.executemany(
            "INSERT INTO notes VALUES (?, ?, ?, 0, -1, ?, ?, ?, ?, 0, '')", _notes(size, basic)
        )
        standings = [_standing(events, today, day_number) for events in histories]
        db.executemany(
            """INSERT INTO cards
               VALUES (?1, ?1, ?2, 0, 0, -1, ?4, ?4, coalesce(?5, ?3), ?6, 2500, ?7, ?8, 0, 0, 0, 0, ?9)""",
            (
                (_FIRST_ID + n, decks[n * len(decks) // size], n, *standings[n % LIVES])
                for n in range(size)
            ),
        )
        _add_reviews(db, histories, size)
    col = Collection(str(folder / FILE))
    col.tags.clear_unused_tags()  # which also lists those in use
    col.db.execute("ANALYZE")  # as its Check Database does
    col.close()


def _notes(size: int, note_type: int) -> Iterator[tuple[object, ...]]:
    for number, (_, front, back, tag) in enumerate(collection.notes(size)):
        digest = sha1(front.encode()).hexdigest()
        fields, checksum = f"{front}\x1f{back}", int(digest[:8], 16)
        yield _FIRST_ID + number, digest[-12:], note_type, f" {tag} ", fields, front, checksum


def _standing(events: list[Event], today: date, day_number: int) -> tuple[object, ...]:
    """Queue, due, interval, answers, lapses and memory."""
    if not events:
        return _NEW_CARD, None, 0, 0, 0, "{}"
    state = events[-1].state
    memory = {"s": round(state.stability, 4), "d": round(state.difficulty, 3), "dr": 0.9}
    data = json.dumps(memory | {"decay": 0.154, "lrt": events[-1].at // 1000}, separators=",:")
    due = day_number + (state.due - today).days
    return _REVIEW_CARD, due, state.interval, len(events), state.lapses, data


def _add_reviews(db: sqlite3.Connection, histories: list[list[Event]], size: int) -> None:
    db.execute("CREATE TEMP TABLE steps (at, life, ease, ivl, last_ivl, time, type)")
    steps = (
        (
            *(event.at, life, event.grade, event.state.interval),
            *(turn and events[turn - 1].state.interval, event.duration_ms),
            _REVIEW if turn else _LEARNING,
        )
        for life, events in enumerate(histories)
        for turn, event in enumerate(events)
    )
    db.executemany("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)", sorted(steps))
    db.execute("CREATE TEMP TABLE copies (copy)")
    db.executemany("INSERT INTO copies VALUES (?)", ((copy,) for copy in range(size // LIVES)))
    db.execute(
        f"""INSERT INTO revlog
            SELECT at + copy, {_FIRST_ID} + copy * {LIVES} + life, -1, ease, ivl, last_ivl, 500, time, type
            FROM steps CROSS JOIN copies"""
    )
