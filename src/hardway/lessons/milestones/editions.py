"""The SEQUENCE and DTSTAMP of calendar events.

An event's content depends on pins, lessons, undo and what its reader may see, so no one row's
revision can number it. The content itself is compared with what the reader was last given.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime

from hardway.accounts import Session
from hardway.base import clock
from hardway.storage import Database

_SECOND_MS = 1000  # DTSTAMP has no finer unit
_RECORD = """INSERT INTO calendar_events VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT (milestone, entry_id, user_id) DO UPDATE
    SET digest = excluded.digest, sequence = excluded.sequence, stamp = excluded.stamp"""


@dataclass(frozen=True)
class Edition:
    sequence: int
    stamp: datetime


@dataclass(frozen=True)
class Content:
    uid: str
    key: tuple[str, int]  # the milestone's uid, and the id of the action's lesson or 0
    day: date
    summary: str
    description: str
    least: Edition  # from the event's own edits; used as it is if nobody has been given the event

    @property
    def digest(self) -> str:
        return hashlib.sha256(
            ascii((self.day, self.summary, self.description)).encode()
        ).hexdigest()


def of(session: Session, events: Sequence[Content]) -> list[Edition]:
    """It writes only when something has changed, since calendars ask every few minutes."""
    known = [_given(session, each) for each in events]
    if all(known):
        return list(filter(None, known))
    with session.db.transaction():
        return [_given(session, each) or _next(session, each) for each in events]


@contextmanager
def kept(db: Database) -> Iterator[None]:
    """Around a restore: keep the higher numbers, since calendars ignore a lower SEQUENCE."""
    today = [tuple(row) for row in db.all("SELECT * FROM calendar_events")]
    yield
    db.many(f"{_RECORD} WHERE excluded.sequence > calendar_events.sequence", today)


def _given(session: Session, event: Content) -> Edition | None:
    row = session.db.one(
        """SELECT sequence, stamp FROM calendar_events
           WHERE milestone = ? AND entry_id = ? AND user_id = ? AND digest = ?""",
        (*event.key, session.user.id, event.digest),
    )
    return Edition(row["sequence"], clock.from_millis(row["stamp"])) if row else None


def _next(session: Session, event: Content) -> Edition:
    """Above what anyone was given, since people pass an event's file on to each other."""
    [(last, at)] = session.db.all(
        """SELECT max(sequence), max(stamp) FROM calendar_events
           WHERE milestone = ? AND entry_id = ?""",
        event.key,
    )
    edition = event.least
    if last is not None:
        stamp = max(session.now, clock.from_millis(at + _SECOND_MS))
        edition = Edition(max(last + 1, edition.sequence), stamp)
    numbers = (edition.sequence, clock.to_millis(edition.stamp))
    session.db.execute(_RECORD, (*event.key, session.user.id, event.digest, *numbers))
    return edition
