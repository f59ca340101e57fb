"""When a day's digest may go out, and when a failed one is tried again."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

# Far longer than an attempt can take, so a lease runs out only when its holder has died.
LEASE = timedelta(minutes=10)
BACK_OFF = tuple(timedelta(minutes=n) for n in (1, 5, 15, 60, 120))
MOST_ATTEMPTS = len(BACK_OFF) + 1
_SHORTEST_SLOT = timedelta(hours=4)  # room for every attempt
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Slot:
    day: date  # on the user's calendar
    closes: datetime


def open_slot(now: datetime, zone: tzinfo | None, hour: int) -> Slot | None:
    """A slot runs from the user's hour to midnight, or a little beyond if the hour is late.

    A day that was missed altogether is not made up for: the next digest tells what still matters.
    """
    today = now.astimezone(zone).date()
    for day in (today, today - _DAY):
        opens = _instant(day, hour, zone)
        closes = max(_instant(day + _DAY, 0, zone), opens + _SHORTEST_SLOT)
        if opens <= now < closes:
            return Slot(day, closes)
    return None


def _instant(day: date, hour: int, zone: tzinfo | None) -> datetime:
    """An hour that the clocks skip comes an hour later; one that they repeat, the first time."""
    return datetime.fromtimestamp(datetime.combine(day, time(hour), zone).timestamp(), UTC)
