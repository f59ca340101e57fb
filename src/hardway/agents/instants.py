"""The clock in whole seconds since 1970, which the hook can read without `datetime`."""

import os
import time

HOUR = 3600
DAY = 24 * HOUR


def now() -> int:
    if os.environ.get("HARDWAY_NOW", "").strip():
        from hardway.base import clock

        return int(clock.now().timestamp())
    return int(time.time())


def to_text(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def from_text(text: str) -> int | None:
    """An ISO date or instant, in UTC unless it says otherwise. None if it is neither."""
    from datetime import UTC, datetime

    try:
        instant = datetime.fromisoformat(text.strip())
        return max(0, int(instant.replace(tzinfo=instant.tzinfo or UTC).timestamp()))
    except (ValueError, OverflowError):
        return None
