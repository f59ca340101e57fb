"""Argon2id, at the cost that RFC 9106 gives for machines with little memory."""

import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from hardway.base.errors import HardwayError

SHORTEST = 10
LONGEST = 1000

_hasher = PasswordHasher()
_at_once = threading.Semaphore(2)  # each hash takes 64 MiB, and a whole class may log in together


def hashed(password: str, name: str) -> str:
    """The hash of a new password, if it is good enough."""
    if not SHORTEST <= len(password) <= LONGEST:
        raise HardwayError(
            "A password needs {least} to {most:,} characters; a few words work well.",
            least=SHORTEST,
            most=LONGEST,
        )
    plain = password.strip().casefold()
    if len(set(plain)) < 4 or plain == name.casefold() or plain in "01234567890 qwertyuiop":
        raise HardwayError("That password is too easy to guess; a few words work well.")
    return _hash(password)


def matches(stored: str | None, password: str) -> bool:
    """With no hash it takes just as long, so that the time does not tell which names exist."""
    if stored is None:
        _hash(password)
        return False
    try:
        with _at_once:
            return _hasher.verify(stored, _as_bytes(password))
    except (VerificationError, InvalidHashError):
        return False


def renewed(stored: str, password: str) -> str | None:
    """A new hash of the right password, if the stored one was made at another cost."""
    return _hash(password) if _hasher.check_needs_rehash(stored) else None


def _hash(password: str) -> str:
    with _at_once:
        return _hasher.hash(_as_bytes(password))


def _as_bytes(password: str) -> bytes:
    # Keyboards differ in how they encode an accent or a full-width letter.
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
