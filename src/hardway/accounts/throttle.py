"""Limits on guessing. A name is counted whether or not anyone has it, so a limit tells nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, IPv6Network
from math import ceil

from hardway.accounts.credentials import digest
from hardway.base import clock
from hardway.base.errors import ThrottledError
from hardway.storage import Database

WINDOW_MINUTES = 15
AT_A_NAME_FROM_AN_ADDRESS = 5
AT_A_NAME = 25  # higher, so that one stranger cannot lock its owner out
FROM_AN_ADDRESS = 100  # a school may have one address

_MINUTE_MS = 60_000


@contextmanager
def guessing(db: Database, handle: str, address: str) -> Iterator[None]:
    """The block checks a password, and raises if it is wrong.

    A try is counted first and given back on success, so guesses sent together are all counted.
    """
    network = network_of(address)
    pair, source, name = f"both {network} {handle}", f"from {network}", f"name {handle}"
    count(db, pair, AT_A_NAME_FROM_AN_ADDRESS)
    count(db, source, FROM_AN_ADDRESS)
    count(db, name, AT_A_NAME)
    yield
    db.execute("DELETE FROM attempts WHERE subject = ?", (digest(pair),))
    for subject in (source, name):
        db.execute("UPDATE attempts SET tries = tries - 1 WHERE subject = ?", (digest(subject),))


def count(db: Database, subject: str, limit: int) -> None:
    """Count one try, and refuse it if it is over the limit. Never call it inside a transaction."""
    now = clock.to_millis(clock.now())
    db.execute("DELETE FROM attempts WHERE ends_at <= ?", (now,))
    [(tries, ends_at)] = db.all(
        """INSERT INTO attempts VALUES (?, 1, ?)
           ON CONFLICT (subject) DO UPDATE SET tries = attempts.tries + 1
           RETURNING tries, ends_at""",
        (digest(subject), now + WINDOW_MINUTES * _MINUTE_MS),
    )
    if tries > limit:
        minutes = ceil((ends_at - now) / _MINUTE_MS)
        raise ThrottledError("Too many tries; wait {minutes} min, then try again.", minutes=minutes)


def network_of(address: str) -> str:
    """Whoever has one IPv6 address has its whole /64."""
    try:
        six = IPv6Address(address)
    except ValueError:
        return address
    return str(six.ipv4_mapped or IPv6Network((int(six), 64), strict=False))
