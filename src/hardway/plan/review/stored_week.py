"""A week from the store, ready for the rules."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.collection import cards
from hardway.collection.books import Kind, Library
from hardway.plan.daily import past, plan
from hardway.plan.review import observations, report
from hardway.plan.review.focus import Pace
from hardway.plan.review.observations import Observed
from hardway.plan.review.report import Report
from hardway.plan.review.week import DAYS, Assigned, Mastered, Unseen, Week
from hardway.study import pace, queue, schedules
from hardway.study.events import load_state

_MOST_UNSEEN = 1000  # listed from one book, however high its limit


def review(session: Session, last_day: date | None = None, *, is_over: bool = True) -> Report:
    """The seven study days that end on `last_day`, or today, beside the seven before.

    Unless the week `is_over`, it is as it stood on its last day, when open tasks were not missed.
    """
    last_day = checked(session, last_day)
    earlier = observations.observe(session, last_day - timedelta(DAYS))
    open_day = session.today if is_over else last_day
    before = _with_tasks(session, earlier, earlier.outline(), open_day)
    seen = observations.observe(session, last_day)
    week = with_mastered(session, seen, _with_tasks(session, seen, seen.week(), open_day))
    return report.review(replace(week, unseen=_unseen(session)), before)


def checked(session: Session, last_day: date | None) -> date:
    if last_day and last_day > session.today:
        raise HardwayError("The date {day} is in the future.", day=last_day)
    if last_day and last_day.year < 1971:
        raise HardwayError("The date {day} is too long ago.", day=last_day)
    return last_day or session.today


def _with_tasks(session: Session, seen: Observed, week: Week, open_day: date) -> Week:
    """The tasks of `open_day` are not yet missed. Nor are those of a paused day."""
    today, paused = session.today, pace.paused_days(session)
    tasks = seen.tasks | past.tasks_on(session, [day for day in seen.days if day < today])
    if today in seen.days:
        tasks[today] = plan.tasks_on(session, today, store=False)
    assigned = (
        Assigned(day, task.completed)
        for day in sorted(tasks)
        for task in tasks[day]
        if task.completed or (day < open_day and day not in paused)
    )
    return replace(week, tasks=tuple(assigned))


def with_mastered(session: Session, seen: Observed, week: Week) -> Week:
    """Add the entries that the week's answers brought to mastery, and that are mastered still."""
    reviewed = {review.entry for review in seen.reviews} & seen.topics.keys()
    reached = {
        card for card in _newly_mastered(session, seen.days) if cards.entry_of(card) in reviewed
    }
    card_ids = cards.of_entries(session.db, sorted(set(map(cards.entry_of, reached))))
    current = schedules.load(session.db, session.user.id, card_ids)
    unfinished = {cards.entry_of(card) for card in card_ids if not current[card].state.mastered}
    entries = {cards.entry_of(card) for card in card_ids if card in reached} - unfinished
    mastered = (Mastered(e, area) for e in sorted(entries) for area in seen.topics[e].areas)
    return replace(week, mastered=tuple(mastered))


def _newly_mastered(session: Session, days: list[date]) -> Iterator[int]:
    """Mastered cards with an answer on these days that left them so, and found them not."""
    for card, after, before in session.db.all(
        """SELECT e.card_id, e.state,
                  (SELECT p.state FROM standing_events p
                   WHERE p.card_id = e.card_id AND p.user_id = e.user_id AND p.at <= e.at
                     AND (p.at, p.turn, p.seq) < (e.at, e.turn, e.seq)
                   ORDER BY p.at DESC, p.turn DESC, p.seq DESC LIMIT 1)
           FROM standing_events e CROSS JOIN study_schedules s
           WHERE e.user_id = ? AND e.day >= ? AND e.day <= ? AND e.kind = 'answer'
             AND s.card_id = e.card_id AND s.user_id + 0 = e.user_id AND s.mastered = 1""",
        (session.user.id, days[0], days[-1]),
    ):
        if load_state(after).mastered and not (before and load_state(before).mastered):
            yield card


def _unseen(session: Session) -> tuple[Unseen, ...]:
    library, found = Library(session), []
    for root in library.children(None):
        usual = min(DAYS * root.new_per_day, _MOST_UNSEEN) if root.kind is Kind.CARD else 0
        waiting: list[int] = []
        for book in library.within([root]):
            room = min(
                Pace.FASTER.of(usual) - len(waiting), Pace.FASTER.of(DAYS * book.new_per_day)
            )
            waiting += queue.new_cards(session, book.id, room)
        if waiting:
            found.append(Unseen(tuple(map(cards.entry_of, waiting)), usual, root.id))
    return tuple(found)
