"""Of the mistakes that came back, the share that went wrong again.

A mistake comes back when it is redone in Study after the day that it was logged, or is logged
again. It recurs when that answer is wrong, and whenever it is logged again. In any period a mistake
counts once, so that one stubborn mistake cannot pass for many.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import astuple, dataclass
from datetime import date, timedelta

from hardway.accounts import Session
from hardway.grading import ErrorType
from hardway.storage import Row, marks
from hardway.study.mistakes.saved import FIRST_LOGGING
from hardway.study.progress.share import Share, share

WEEKS = 8


@dataclass(frozen=True)
class WeekShare(Share):
    start: date  # a Monday


@dataclass(frozen=True)
class TypeShare(Share):
    type: ErrorType | None


@dataclass(frozen=True)
class Recurrence(Share):
    weeks: list[WeekShare]  # ending with this week
    types: list[TypeShare]  # most recurrences first; they add up to the whole


def recurrence(session: Session, book_ids: list[int]) -> Recurrence:
    """Over this week and those before it, for these books of mistakes."""
    monday = session.today - timedelta(session.today.weekday())
    mondays = [monday - timedelta(weeks=ago) for ago in reversed(range(WEEKS))]
    weeks: list[dict[int, bool]] = [{} for _ in mondays]
    types: dict[str | None, dict[int, bool]] = defaultdict(dict)
    for card, error_type, day, wrong in _returns(session, book_ids, mondays[0]):
        # After a flight west, a stored day can lie in a week that has not begun.
        week = min((date.fromisoformat(day) - mondays[0]).days // 7, WEEKS - 1)
        for recurred in (weeks[week], types[error_type]):
            recurred[card] = recurred.get(card, False) or bool(wrong)
    by_type = [
        TypeShare(*_counted(wrong.values()), ErrorType(name) if name else None)
        for name, wrong in types.items()
    ]
    return Recurrence(
        *_counted([wrong for each in types.values() for wrong in each.values()]),
        [WeekShare(*_counted(w.values()), day) for day, w in zip(mondays, weeks, strict=True)],
        sorted(by_type, key=lambda each: (not each.type, -each.count, each.type)),
    )


def _counted(wrong: Collection[bool]) -> tuple[int, int, float | None]:
    return astuple(share(sum(wrong), len(wrong)))


def _returns(session: Session, book_ids: list[int], since: date) -> list[Row]:
    # CROSS JOIN and `+ 0` keep SQLite on the mistakes' own events, a few among the flashcards'.
    rows = session.db.all(
        f"""SELECT c.id, l.value, e.day, CASE WHEN e.grade > 1 THEN 0 ELSE 1 END
            FROM collection_cards c
            JOIN collection_entries n ON n.id = c.entry_id
            LEFT JOIN collection_labels l ON l.entry_id = c.entry_id AND l.name = 'type'
            CROSS JOIN standing_events e
            WHERE c.book_id IN ({marks(book_ids)}) AND c.live = 1
              AND e.card_id = c.id AND e.user_id + 0 = ? AND e.day >= ?
              AND (e.kind = 'miss' AND coalesce(e.sitting, '') <> ?
                   OR e.kind = 'answer' AND coalesce(e.mode, 'study') = 'study' AND e.day > n.day)""",
        (*book_ids, session.user.id, since, FIRST_LOGGING),
    )
    return list(rows)
