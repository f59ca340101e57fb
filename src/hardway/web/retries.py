"""Safe retries: a write sent again with the same `Idempotency-Key` gets its first reply.

The reply is stored in the write's own transaction, under whichever lock that took. So both are kept
or neither is, and when two servers race on one key the primary key makes the later one roll back.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from pydantic import BaseModel
from starlette.datastructures import UploadFile
from starlette.requests import Request

from hardway.accounts import Session
from hardway.base import clock, json_text
from hardway.base.errors import HardwayError, StorageError
from hardway.web.context import RequestSession

KEEP_DAYS = 7
LONGEST_KEY = 200

P = ParamSpec("P")
R = TypeVar("R")


class KeyReusedError(HardwayError):
    """The key belongs to a request that asked for something else."""


@dataclass(eq=False)
class Answered(Exception):  # noqa: N818 (it is no error)
    """Ends a request that was carried out before. The route sends this reply."""

    body: str
    operation: int | None


def once(endpoint: Callable[P, R]) -> Callable[P, R]:
    """For every write, except those whose request or reply holds a secret: both leave a trace.

    A refusal is not remembered, so its key can be used again. The write's lock lasts until the
    endpoint returns, so nothing slow, such as sending mail, may follow the write.
    """

    @wraps(endpoint)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> R:
        session = cast(RequestSession, kwargs["session"])
        if not (key := session.request_key):
            return endpoint(*args, **kwargs)
        if len(key) > LONGEST_KEY:
            raise HardwayError(
                "An Idempotency-Key can have {limit} characters at most.", limit=LONGEST_KEY
            )
        attempt = _Attempt(session, key, _digest(endpoint, kwargs))
        attempt.stop_if_answered()
        with session.db.holding_commit():
            try:
                reply = endpoint(*args, **kwargs)
                attempt.remember(reply)
                return reply
            except (StorageError, KeyReusedError):
                raise
            except HardwayError as error:
                refusal = error  # what was written before it stands, as it does without a key
        attempt.stop_if_answered()  # it may have been refused because its twin got in first
        raise refusal

    vars(remembering)["takes_key"] = True
    return remembering


def takes_key(endpoint: Callable[..., object]) -> bool:
    return hasattr(endpoint, "takes_key")


def undoable_operation(session: Session) -> int | None:
    made = session.last_write
    return made.id if made and made.undoable else None


@dataclass(frozen=True)
class _Attempt:
    session: Session
    key: str
    request: str

    def stop_if_answered(self) -> None:
        row = self.session.db.one(
            """SELECT request, body, operation FROM replies
               WHERE user_id = ? AND request_key = ?""",
            (self.session.user.id, self.key),
        )
        if row and row["request"] != self.request:
            raise KeyReusedError(
                "That Idempotency-Key was used for another request; use a new one."
            )
        if row:
            raise Answered(row["body"], row["operation"])

    def remember(self, reply: object) -> None:
        session, body = self.session, json_text.dumps(reply)
        db, user_id, now = session.db, session.user.id, clock.to_millis(session.now)
        if not db.execute(
            "INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (user_id, self.key, now, self.request, body, undoable_operation(session)),
        ):
            self.stop_if_answered()
        # This user's alone: deleting another's would wait for that user's transaction.
        oldest = now - KEEP_DAYS * 24 * 3600 * 1000
        db.execute("DELETE FROM replies WHERE user_id = ? AND at < ?", (user_id, oldest))


def _digest(endpoint: Callable[..., object], arguments: Mapping[str, object]) -> str:
    """Of the parsed request, since a retry may order its keys or bound its parts differently."""
    given = {
        name: _comparable(value)
        for name, value in arguments.items()
        if not isinstance(value, Session | Request)
    }
    asked = [endpoint.__module__, endpoint.__name__, given]
    return hashlib.sha256(json.dumps(asked, sort_keys=True, default=str).encode()).hexdigest()


def _comparable(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_unset=True)  # a default can be random
    if isinstance(value, UploadFile):
        content = hashlib.file_digest(cast(Any, value.file), "sha256").hexdigest()
        value.file.seek(0)
        return [value.filename, content]
    return value
