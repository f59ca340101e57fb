"""What the store saw in a week: answers and marks, sorted into tasks and areas."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, cached_property
from typing import NamedTuple

from hardway.accounts import Session
from hardway.collection import cards, index
from hardway.collection.books import Kind, Library
from hardway.collection.text import fold
from hardway.grading import ErrorType
from hardway.plan.daily import records
from hardway.plan.daily.task import Pile, Task
from hardway.plan.review.week import DAYS, Recurrence, Sitting, Week, rating_for
from hardway.scheduling import Grade
from hardway.storage import batches, marks
from hardway.study.events import EventKind, Mode


class Topic(NamedTuple):
    """What an entry is about."""

    book: str
    areas: tuple[str, ...]  # its tags, else its chapter, else its book
    error_type: ErrorType | None


class Review(NamedTuple):
    card: int
    pile: Pile  # where the card was as it was answered
    day: date
    sitting: str  # empty for an answer given outside the study screen: the day is its sitting
    grade: Grade
    is_practice: bool

    @property
    def entry(self) -> int:
        return cards.entry_of(self.card)


class Effort(NamedTuple):
    """What earns one rating: a task, however many answers and sittings it took."""

    day: date
    task: Task | None  # None for answers that no stored plan asked for
    reviews: list[Review]

    def rating(self, reviews: Sequence[Review]) -> float | None:
        """The learner's own, or else what these of its answers earned."""
        if self.task and self.task.mark.rating:
            return self.task.mark.rating
        return rating_for(_correct(reviews), len(reviews)) if reviews else None


@dataclass(frozen=True)
class Observed:
    days: list[date]
    reviews: list[Review]  # those of cards since deleted too
    tasks: dict[date, list[Task]]  # of the days on which the plan was opened
    times_made: dict[int, int]  # of each mistake made this week, counting earlier weeks too
    outermost: dict[int, int]  # the book that each book is inside, or itself
    read_topics: Callable[[], dict[int, Topic]]

    @cached_property
    def topics(self) -> dict[int, Topic]:
        """By entry, for those that the learner still has."""
        return self.read_topics()

    @cached_property
    def efforts(self) -> list[Effort]:
        """Study outside the stored plans is grouped as a plan would have; practice by sitting."""
        found: dict[Hashable, Effort] = {
            (day, task.id): Effort(day, task, []) for day in self.tasks for task in self.tasks[day]
        }
        owners = {day: _Owners(tasks) for day, tasks in self.tasks.items()}
        for review in self.reviews:
            day, (book_id, is_new) = review.day, review.pile
            key: Hashable
            if day in owners and (task := owners[day].of(review)):
                key = day, task.id
            elif review.is_practice:
                key = day, None, review.sitting
            else:
                key = day, self.outermost.get(book_id, book_id), is_new
            if key not in found:
                found[key] = Effort(day, None, [])
            found[key].reviews.append(review)
        return list(found.values())

    def outline(self) -> Week:
        """The figures that need no areas, which are all that the next week is compared with."""
        ratings = tuple(filter(None, (effort.rating(effort.reviews) for effort in self.efforts)))
        return Week(self.days[0], self.days[-1], ratings=ratings, answers=len(self.reviews))

    def week(self) -> Week:
        marked = [task.mark for tasks in self.tasks.values() for task in tasks]
        return replace(
            self.outline(),
            sittings=tuple(self._sittings()),
            weak_points=tuple(point for mark in marked for point in mark.weak_points),
            recurrences=tuple(
                Recurrence(area, times)
                for entry, times in self.times_made.items()
                for area in self.topics[entry].areas
            ),
            error_types=self._error_types(),
        )

    def _sittings(self) -> Iterator[Sitting]:
        counted: set[tuple[str, date, str]] = set()  # a sitting may serve several tasks
        for effort in self.efforts:
            task = effort.task
            if task and not effort.reviews and (task.mark.ticked or task.mark.rating):
                yield Sitting(task.area, task.mark.rating, task.skill)
            for key, (area, part) in self._by_area(effort.reviews).items():
                book = self.topics[part[0].entry].book  # a deck named "Grammar" says what it trains
                new = {(key, effort.day, review.sitting) for review in part} - counted
                counted |= new
                yield Sitting(area, effort.rating(part), book, len(part), _correct(part), len(new))

    def _by_area(self, reviews: Sequence[Review]) -> dict[str, tuple[str, list[Review]]]:
        parts: dict[str, tuple[str, list[Review]]] = {}
        folded = cache(fold)
        for review in reviews:
            if topic := self.topics.get(review.entry):
                for area in topic.areas:
                    parts.setdefault(folded(area), (area, []))[1].append(review)
        return parts

    def _error_types(self) -> dict[str, ErrorType]:
        counts: dict[str, Counter[ErrorType]] = defaultdict(Counter)
        for entry, times in self.times_made.items():
            topic = self.topics[entry]
            for area in topic.areas:
                counts[fold(area)].update({topic.error_type: times} if topic.error_type else {})
        return {area: types.most_common(1)[0][0] for area, types in counts.items() if types}


class _Owners:
    """Which of a day's tasks each answer belongs to, asked in the order of the answers."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self._room = {task.id: task.count for task in tasks}
        self._of_card = {(card, t.mode is not Mode.STUDY): t for t in tasks for card in t.cards}
        self._of_pile = defaultdict(list)
        for task in tasks:
            for pile in task.piles:
                self._of_pile[pile].append(task)

    def of(self, review: Review) -> Task | None:
        key = review.card, review.is_practice
        if key not in self._of_card and not review.is_practice:
            if not (tasks := self._of_pile[review.pile]):
                return None
            task = self._of_card[key] = next((t for t in tasks if self._room[t.id] > 0), tasks[-1])
            self._room[task.id] -= 1
        return self._of_card.get(key)


def observe(session: Session, last_day: date) -> Observed:
    days = [last_day - timedelta(n) for n in reversed(range(DAYS))]
    # A later rollover hour, or a flight west, can leave finished work on the local tomorrow.
    read = [*days, last_day + timedelta(1)] if last_day == session.today else days
    library = Library(session)
    # CROSS JOIN keeps SQLite on the week's events, a few among all the cards.
    rows = session.db.all(
        """SELECT e.card_id, e.book_id, e.day, e.sitting, e.grade, e.kind, e.mode,
                  CASE WHEN c.live = 1 THEN c.book_id END AS home,
                  (SELECT p.kind FROM standing_events p
                   WHERE p.card_id = e.card_id AND p.user_id = e.user_id AND p.at <= e.at
                     AND (p.kind IN ('set', 'reset', 'miss') OR p.mode = 'study' AND p.day < e.day)
                   ORDER BY p.at DESC LIMIT 1) AS met_by
           FROM standing_events e CROSS JOIN collection_cards c
           WHERE e.user_id = ? AND e.day >= ? AND e.day <= ? AND e.kind IN ('answer', 'miss')
             AND c.id = e.card_id ORDER BY e.at, e.turn, e.seq""",
        (session.user.id, read[0], read[-1]),
    )
    reviews = [
        Review(
            card,
            Pile(book_id, met_by in (None, EventKind.RESET)),
            date.fromisoformat(day),
            sitting or "",
            Grade(grade),
            is_practice=mode != Mode.STUDY,
        )
        for card, book_id, day, sitting, grade, kind, mode, _, met_by in rows
        if kind == "answer"
    ]
    homes = {row["card_id"]: library[row["home"]] for row in rows if row["home"] in library}
    missed = {r["card_id"] for r in rows if r["kind"] == "miss" or r["grade"] == Grade.AGAIN}
    made = [card for card in sorted(missed & homes.keys()) if homes[card].kind is Kind.MISTAKE]
    return Observed(
        days,
        reviews,
        tasks={
            day: records.listed(session, day, tasks)
            for day in read
            if (tasks := records.assigned(session, day)) is not None
        },
        times_made=_times_made(session, made, read[-1]),
        outermost={
            b.id: root.id for root in library.children(None) for b in library.within([root])
        },
        read_topics=lambda: _topics(
            session, {cards.entry_of(card): book.path for card, book in homes.items()}
        ),
    )


def _times_made(session: Session, mistakes: list[int], last_day: date) -> dict[int, int]:
    return {
        cards.entry_of(card): times
        for batch in batches(mistakes)
        for card, times in session.db.all(
            f"""SELECT card_id, count(*) FROM standing_events
                WHERE card_id IN ({marks(batch)}) AND user_id + 0 = ? AND day <= ?
                  AND (kind = 'miss' OR kind = 'answer' AND grade = ?)
                GROUP BY card_id ORDER BY card_id""",
            (*batch, session.user.id, last_day, Grade.AGAIN),
        )
    }


def _topics(session: Session, book_of: dict[int, str]) -> dict[int, Topic]:
    labels = defaultdict(list)
    for batch in batches(book_of):
        for entry, name, value in session.db.all(
            f"""SELECT entry_id, name, value FROM collection_labels WHERE entry_id IN ({marks(batch)})
                ORDER BY entry_id, name, folded""",
            batch,
        ):
            labels[entry, name].append(value)
    return {
        entry: Topic(
            book,
            tuple(labels.get((entry, index.TAG)) or labels.get((entry, "chapter")) or [book]),
            next(map(ErrorType, labels.get((entry, "type"), ())), None),
        )
        for entry, book in book_of.items()
    }


def _correct(reviews: Sequence[Review]) -> int:
    return sum(review.grade is not Grade.AGAIN for review in reviews)
