"""Which backups to keep: many recent ones, and fewer the older they get."""

from collections.abc import Callable, Hashable, Sequence
from datetime import datetime

LATEST = 12
_DAYS = 14
# How many days, weeks and months keep their last backup.
_PERIODS: list[tuple[int, Callable[[datetime], Hashable]]] = [
    (_DAYS, lambda at: at.date()),
    (8, lambda at: at.isocalendar()[:2]),
    (12, lambda at: (at.year, at.month)),
]


def worth_keeping(newest_first: Sequence[datetime], *, firsts: bool = False) -> set[int]:
    """Positions in the list. Only periods with a backup count, so a long break thins nothing.

    With `firsts`, a day also keeps its first: after a run of risky steps, only that has everything.
    """
    kept = set(range(min(LATEST, len(newest_first))))
    for limit, period_of in _PERIODS:
        last_of: dict[Hashable, int] = {}
        for position, at in enumerate(newest_first):
            last_of.setdefault(period_of(at), position)
        kept.update(list(last_of.values())[:limit])
    if firsts:
        first_of = {at.date(): position for position, at in enumerate(newest_first)}
        kept.update(list(first_of.values())[:_DAYS])
    return kept
