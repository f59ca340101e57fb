"""The session of a command that counts or serves what is due."""

from collections.abc import Iterator
from contextlib import contextmanager

from hardway.accounts import Session, local_session
from hardway.study import misdated, pace


@contextmanager
def study_session() -> Iterator[Session]:
    """Whichever command comes first after a pause sees the same cards as Today."""
    with local_session() as session:
        misdated.settle(session)
        if pace.pauses(session):
            from hardway.plan.ahead import pauses

            pauses.settle(session)
        yield session
