"""The store as a tool call sees it: opened for the call, so that nothing is held between calls."""

from collections.abc import Iterator
from contextlib import contextmanager

from hardway.accounts import Session, local_session
from hardway.base import json_text


@contextmanager
def tool_session() -> Iterator[Session]:
    with local_session() as session:
        yield session


def as_text(data: object) -> str:
    """JSON, which also keeps the user's words apart from ours."""
    return json_text.dumps(data)
