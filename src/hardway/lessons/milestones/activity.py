"""Across milestones: what needs attention, what a stretch of days saw, and one lesson's record."""

from dataclasses import dataclass
from datetime import date, timedelta

from hardway.accounts import Session
from hardway.collection import search
from hardway.collection.books import Kind
from hardway.collection.search import Selection
from hardway.lessons.milestones import actions, store
from hardway.lessons.milestones.actions import Status
from hardway.lessons.milestones.review import Item, State, with_actions
from hardway.lessons.standing import Standing

# After this, a settled action is history, and a change to its lesson is no news.
_STILL_NEWS = timedelta(days=30)


@dataclass(frozen=True)
class Activity:
    captured: int  # lessons dated within the days
    acted_on: int  # lessons marked as acted on within them, once for each milestone
    stale: int  # actions, as things stand now
    overdue: int  # planned actions whose due date had passed by the last day


def between(session: Session, first: date, last: date) -> Activity:
    """Sum up the days from `first` to `last`, both included."""
    dated = Selection(kind=Kind.LESSON).where("e.day BETWEEN ? AND ?", first, last)
    busy = "id IN (SELECT milestone_id FROM actions WHERE day BETWEEN ? AND ?)"
    acted_on = sum(
        _acted_on(item, first, last)
        for milestone in store.where(session, busy, first, last)
        for item in with_actions(session, milestone)
    )
    day = min(last + timedelta(days=1), session.today)
    waiting = needing_attention(session, day)
    return Activity(
        captured=search.count(session, dated),
        acted_on=acted_on,
        stale=sum(item.state is State.STALE for item in waiting),
        overdue=sum(bool(item.action and item.action.is_overdue(day)) for item in waiting),
    )


def needing_attention(session: Session, day: date) -> list[Item]:
    """Overdue and stale actions, those of the earliest milestone first."""
    recent = day - _STILL_NEWS
    live = (
        "id IN (SELECT milestone_id FROM standing_actions WHERE status = ? OR milestones.day >= ?)"
    )
    return [
        item
        for milestone in store.where(session, live, Status.PLANNED, recent)
        for item in with_actions(session, milestone)
        if (action := item.action)
        and (action.status is Status.PLANNED or milestone.day >= recent)
        and (action.is_overdue(day) or item.state is State.STALE)
    ]


def of_lesson(session: Session, found: Standing) -> list[Item]:
    """What was done about a lesson at each milestone, the latest first."""
    decided = "id IN (SELECT milestone_id FROM actions WHERE entry_id = ?)"
    return [
        Item(milestone, found, actions.histories(session, milestone)[found.id])
        for milestone in reversed(store.where(session, decided, found.id))
    ]


def _acted_on(item: Item, first: date, last: date) -> bool:
    """Whether the last decision in these days was to act. Reaffirming decides nothing new."""
    made = [action for action in item.history if first <= action.day <= last]
    decisions = [action.status for action in made if not action.reaffirms]
    return decisions[-1:] == [Status.ACTED]
