"""Spreading a backlog. Only due days move: no answer is made up, and memory is left as it is."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from math import inf

from hardway.accounts import Session
from hardway.base.language import Phrase
from hardway.collection.books import Kind, Library
from hardway.plan.ahead import spreads
from hardway.plan.ahead.spreads import Waiting
from hardway.plan.daily import records, routines
from hardway.scheduling import State
from hardway.storage import marks
from hardway.study import catch_up, durations, history, pace, schedules
from hardway.study.due import ACTIVE
from hardway.study.events import EventKind


@dataclass(frozen=True)
class DaysCards:
    date: date
    cards: int


@dataclass(frozen=True)
class Backlog:
    cards: int  # that are waiting
    moved: int  # to a later day; 0 in a preview
    days: list[DaysCards]


def preview(session: Session) -> Backlog:
    """How many of the cards that are waiting each day would get."""
    return _counted(_arranged(session), moved=0)


def spread(session: Session) -> Backlog:
    with session.write(Phrase("Spread the backlog"), personal=True):
        days = _arranged(session)
        later = {card: day for card, day in days.items() if day > session.today}
        move(session, later)
        return _counted(days, len(later))


def _counted(days: Mapping[int, date], moved: int) -> Backlog:
    by_day = sorted(Counter(days.values()).items())
    return Backlog(len(days), moved, [DaysCards(*each) for each in by_day])


def _arranged(session: Session) -> dict[int, date]:
    deferred = catch_up.deferred(session).cards
    pile = [w for w in due_between(session, date.min, session.today) if w.card not in deferred]
    return arrange(session, pile, session.today)


def arrange(
    session: Session, pile: list[Waiting], first_day: date, most: float = inf
) -> dict[int, date]:
    """Days from `first_day` on, within the learner's minutes and `most` seconds of each."""
    if not pile:
        return {}
    today, library = session.today, Library(session)
    seconds = durations.seconds_per_answer(session, library, today)
    done = records.work_done(session, today, [])
    spent = sum(n.due * seconds[library[b].kind] for b, n in done.items() if b in library)
    usual, paused = routines.seconds_by_weekday(session), pace.paused_days(session)

    def time(day: date) -> float:
        return 0 if day in paused else usual[day.weekday()] - (spent if day == today else 0)

    if first_day == today and sum(each.seconds for each in pile) <= min(time(today), most):
        return {each.card: today for each in pile}
    last_day = first_day + 2 * spreads.FORESEEN
    coming = due_between(session, max(first_day, today + timedelta(1)), last_day)
    return spreads.spread(pile, coming, first_day, time, most)


def due_between(session: Session, first: date, last: date) -> list[Waiting]:
    """Books with an exam rank first, and then mistakes."""
    library = Library(session)
    seconds = durations.seconds_per_answer(session, library, session.today)
    books = {book.id: book for book in library if book.kind in seconds}
    examined = library.within(library[exam.book_id] for exam in pace.exams(session, library))
    rank = {b.id: 2 * (b in examined) + (b.kind is Kind.MISTAKE) for b in books.values()}
    waiting = []
    for row in session.db.stream(
        f"""SELECT * FROM study_schedules s WHERE s.user_id = ? AND s.book_id IN ({marks(books)})
            AND {ACTIVE} AND s.due >= ? AND s.due <= ?""",
        (session.user.id, *books, first, last),
    ):
        book, state = books[row["book_id"]], schedules.from_row(row).state
        waiting.append(
            Waiting(row["card_id"], book.policy, state, seconds[book.kind], rank[book.id])
        )
    return sorted(waiting, key=lambda each: each.card)


def move(session: Session, days: Mapping[int, date], reason: str | None = None) -> None:
    """`reason` is kept where an answer has its sitting, so that the moves can be found again."""
    history.record(
        session,
        (
            history.event(session, card, EventKind.RESCHEDULE, state=State(day), sitting=reason)
            for card, day in sorted(days.items())
        ),
    )
