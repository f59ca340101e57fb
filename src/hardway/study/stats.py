"""The few figures that sum up a learner's collection."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from hardway.accounts import Session
from hardway.collection import media, search
from hardway.collection.books import Kind
from hardway.collection.search import Selection
from hardway.storage import marks
from hardway.study import streaks
from hardway.study.due import ACTIVE, Workload
from hardway.study.mistakes import library


@dataclass(frozen=True)
class Stats:
    entries: int
    cards: int
    reviews: int  # every answer that stands, Cram and Test included
    media: int
    due: int
    streak: int
    reviews_today: int
    learned: int  # flashcards met at least once
    next_due: date | None  # the first day after today with a review


@dataclass(frozen=True)
class Totals(Stats):
    mistakes: library.Overview


def stats(session: Session, book_ids: Iterable[int] = ()) -> Stats:
    book_ids = tuple(book_ids)
    workload = Workload(session)
    counts = workload.counts(book_ids)
    books = [book.id for book in workload.library.scope(book_ids)]
    decks = [book.id for book in workload.library.scope(book_ids, Kind.CARD)]
    # With no book chosen, work done in books since deleted still counts.
    answers = answers_by_day(session, books if book_ids else None)
    learned, next_due = session.db.all(
        f"""SELECT (SELECT coalesce(sum(cards), 0) FROM schedule_counts
                    WHERE user_id = ? AND book_id IN ({marks(decks)}) AND learned = 1),
                   (SELECT min(s.due) FROM schedules s
                    WHERE s.user_id = ? AND s.book_id IN ({marks(books)}) AND {ACTIVE}
                      AND s.due > ? {workload.deferred.excluded})""",
        (session.user.id, *decks, session.user.id, *books, session.today),
    )[0]
    coming = [day for book, day in workload.deferred.cards.values() if book in books]
    if next_due:
        coming.append(date.fromisoformat(next_due))
    return Stats(
        entries=search.count(session, Selection(book_ids=book_ids)),
        cards=counts.total,
        reviews=sum(answers.values()),
        media=media.count(session),
        due=counts.due,
        streak=next(streaks.lengths(session, books if book_ids else None)),
        reviews_today=answers.get(session.today, 0),
        learned=learned,
        next_due=min(coming, default=None),
    )


def totals(session: Session, book_ids: Iterable[int] = ()) -> Totals:
    book_ids = tuple(book_ids)
    mistakes = library.overview(session, Selection(kind=Kind.MISTAKE, book_ids=book_ids))
    return Totals(**vars(stats(session, book_ids)), mistakes=mistakes)


def answers_by_day(session: Session, book_ids: list[int] | None = None) -> dict[date, int]:
    only = "" if book_ids is None else f"AND book_id IN ({marks(book_ids)})"
    rows = session.db.all(
        f"""SELECT day, sum(reviews + practice) FROM daily_totals
            WHERE user_id = ? {only} GROUP BY day""",
        (session.user.id, *(book_ids or ())),
    )
    return {date.fromisoformat(day): answers for day, answers in rows}
