"""Stored replies, so that a write which is sent again with the same key changes nothing.

A reply is stored in the write's own transaction, under whichever lock that took. So both are kept
or neither is, and when two servers race on one key the primary key makes the later one roll back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from hardway.base import json_text
from hardway.base.errors import HardwayError, StorageError
from hardway.storage.database import Database

KEEP_DAYS = 7

R = TypeVar("R")


class KeyReusedError(HardwayError):
    """The key belongs to a request that asked for something else."""


@dataclass(eq=False)
class Answered(Exception):  # noqa: N818 (it is no error)
    """Ends a request that was carried out before, with the reply that it got."""

    body: str
    operation: int | None


@dataclass(frozen=True)
class Attempt:
    db: Database
    user_id: int
    key: str
    request: str  # a digest of what was asked
    at: int

    def run(self, write: Callable[[], R], operation: Callable[[], int | None]) -> R:
        """`operation` is asked afterwards what there is to undo. A refusal is not remembered."""
        self._stop_if_answered()
        with self.db.holding_commit():
            try:
                reply = write()
                self._remember(json_text.dumps(reply), operation())
                return reply
            except (StorageError, KeyReusedError):
                raise
            except HardwayError as error:
                refusal = error  # what was written before it stands, as it does without a key
        self._stop_if_answered()  # it may have been refused because a duplicate committed first
        raise refusal

    def _stop_if_answered(self) -> None:
        row = self.db.one(
            "SELECT request, body, operation FROM replies WHERE user_id = ? AND request_key = ?",
            (self.user_id, self.key),
        )
        if row and row["request"] != self.request:
            raise KeyReusedError(
                "That Idempotency-Key was used for another request; use a new one."
            )
        if row:
            raise Answered(row["body"], row["operation"])

    def _remember(self, body: str, operation: int | None) -> None:
        if not self.db.execute(
            "INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (self.user_id, self.key, self.at, self.request, body, operation),
        ):
            self._stop_if_answered()
        # This user's alone: deleting another's would wait for that user's transaction.
        oldest = self.at - KEEP_DAYS * 24 * 3600 * 1000
        self.db.execute("DELETE FROM replies WHERE user_id = ? AND at < ?", (self.user_id, oldest))


def erase(db: Database, repeats: Callable[[str], bool]) -> None:
    """Empty the replies that repeat something removed. A retry of one still changes nothing."""
    rows = db.tuples("SELECT body, user_id, request_key FROM replies")
    db.many(
        "UPDATE replies SET body = '{}' WHERE user_id = ? AND request_key = ?",
        [key for body, *key in rows if repeats(body)],
    )
