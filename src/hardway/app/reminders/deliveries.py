"""The record of deliveries, which is also how servers agree on who sends one.

These rows are no user's work, so they pass by the journal and cannot be undone.
"""

from dataclasses import astuple, dataclass
from datetime import datetime, timedelta, tzinfo
from enum import StrEnum

from hardway.accounts import Session, access
from hardway.app.reminders.choices import Channel
from hardway.app.reminders.send_times import LEASE, MOST_ATTEMPTS
from hardway.base.clock import from_millis, to_millis
from hardway.base.language import Phrase, Translator
from hardway.storage import Database, Row

TEST = "test"
_KEPT = timedelta(days=30)
_TOLD_AGAIN_AFTER = timedelta(days=7)
_KEY = "user_id = ? AND channel = ? AND occasion = ?"
_INTERRUPTED = Phrase("Sending was interrupted, so it may not have arrived.")


class State(StrEnum):
    WAITING = "waiting"  # being sent, or to be tried again
    SENT = "sent"
    FAILED = "failed"  # given up on
    SKIPPED = "skipped"  # there was nothing to say


@dataclass(frozen=True)
class Key:
    user_id: int
    channel: Channel
    occasion: str


@dataclass(frozen=True)
class Logged:
    """A delivery as its user sees it."""

    user: int
    channel: Channel
    day: str | None  # None for a test
    state: State
    attempts: int
    at: str
    retry_at: str | None
    subject: str
    error: str | None

    def times_in(self, zone: tzinfo | None) -> list[datetime]:
        """`at`, and then `retry_at` if it has one."""
        return [datetime.fromisoformat(t).astimezone(zone) for t in (self.at, self.retry_at) if t]


@dataclass(frozen=True)
class Delivery:
    key: Key
    state: State
    attempts: int
    at: datetime
    retry_at: datetime | None = None
    subject: str = ""
    error: str = ""  # in the user's language
    topics: tuple[str, ...] = ()

    def logged(self, words: Translator) -> Logged:
        is_silent = self.state is State.FAILED and not self.error
        return Logged(
            self.key.user_id,
            self.key.channel,
            None if self.key.occasion.startswith(TEST) else self.key.occasion,
            self.state,
            self.attempts,
            self.at.isoformat(timespec="seconds"),
            self.retry_at.isoformat(timespec="seconds") if self.retry_at else None,
            self.subject,
            words.gettext(_INTERRUPTED) if is_silent else self.error or None,
        )


def claim(db: Database, key: Key, now: datetime, expires: datetime) -> Delivery | None:
    """Take the lease, in one statement. None if it is done, held by another or backing off."""
    attempts = db.value(
        """INSERT INTO deliveries (user_id, channel, occasion, state, attempts, at, next_at, expires_at)
           VALUES (?, ?, ?, 'waiting', 1, ?, ?, ?)
           ON CONFLICT (user_id, channel, occasion) DO UPDATE
           SET attempts = deliveries.attempts + 1, at = excluded.at, next_at = excluded.next_at
           WHERE deliveries.state = 'waiting' AND deliveries.next_at <= excluded.at
             AND deliveries.attempts < ?
           RETURNING attempts""",
        (*astuple(key), *map(to_millis, (now, now + LEASE, expires)), MOST_ATTEMPTS),
    )
    return Delivery(key, State.WAITING, attempts, now) if attempts else None


def record(db: Database, delivery: Delivery) -> None:
    """Only the latest attempt may say how it went, though any may say that it arrived."""
    db.execute(
        f"""UPDATE deliveries SET state = ?, next_at = ?, subject = ?, error = ?, topics = ?
            WHERE {_KEY} AND state <> 'sent' AND (attempts = ? OR ? = 1)""",
        (
            delivery.state,
            to_millis(delivery.retry_at or delivery.at),
            delivery.subject,
            delivery.error,
            " ".join(delivery.topics),
            *astuple(delivery.key),
            delivery.attempts,
            delivery.state is State.SENT,
        ),
    )


def taken(db: Database, now: datetime) -> set[Key]:
    """The deliveries of the open slots that could not be claimed now."""
    rows = db.all(
        """SELECT user_id, channel, occasion FROM deliveries
           WHERE expires_at > :now AND (state <> 'waiting' OR next_at > :now)""",
        {"now": to_millis(now)},
    )
    return {Key(*row) for row in rows}


def tidy(db: Database, now: datetime) -> None:
    """Give up on what has run out of time or attempts, and forget what is old."""
    values = {"now": to_millis(now), "old": to_millis(now - _KEPT), "most": MOST_ATTEMPTS}
    lost = "state = 'waiting' AND next_at <= :now AND (expires_at <= :now OR attempts >= :most)"
    for change, condition in [
        ("UPDATE deliveries SET state = 'failed'", lost),
        ("DELETE FROM deliveries", "expires_at < :old"),
    ]:
        # Looking first keeps an idle tick away from SQLite's write lock.
        if db.one(f"SELECT 1 FROM deliveries WHERE {condition} LIMIT 1", values):
            db.execute(f"{change} WHERE {condition}", values)


def told(session: Session, channel: Channel, day: str) -> set[str]:
    """The topics that have reached this user in the week before a day."""
    since = (datetime.fromisoformat(day) - _TOLD_AGAIN_AFTER).date()
    listed = session.db.column(
        """SELECT topics FROM deliveries
           WHERE user_id = ? AND channel = ? AND occasion > ? AND state = 'sent'""",
        (session.user.id, channel, since),
    )
    return {topic for topics in listed for topic in topics.split()}


def tests_since(session: Session, since: datetime) -> int:
    count: int = session.db.value(
        "SELECT count(*) FROM deliveries WHERE user_id = ? AND occasion LIKE ? AND at > ?",
        (session.user.id, f"{TEST}%", to_millis(since)),
    )
    return count


def recent(
    session: Session, limit: int = 20, offset: int = 0, *, everyone: bool = False
) -> list[Logged]:
    """The latest first, without the days on which there was nothing to say."""
    if everyone:
        access.require_operator(session)
    rows = session.db.all(
        f"""SELECT * FROM deliveries
            WHERE state <> 'skipped' {"" if everyone else "AND user_id = :user"}
            ORDER BY at DESC, user_id, channel, occasion LIMIT :limit OFFSET :offset""",
        {"user": session.user.id, "limit": limit, "offset": offset},
    )
    return [_delivery(row).logged(session.words) for row in rows]


def _delivery(row: Row) -> Delivery:
    state = State(row["state"])
    return Delivery(
        Key(row["user_id"], Channel(row["channel"]), row["occasion"]),
        state,
        row["attempts"],
        from_millis(row["at"]),
        from_millis(row["next_at"]) if state is State.WAITING else None,
        row["subject"],
        row["error"],
    )
