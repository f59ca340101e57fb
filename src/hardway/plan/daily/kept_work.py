"""Making a day's plan anew without losing what was done, or said, under the plan before."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from hardway.accounts import Session
from hardway.plan.daily import records, time_budget
from hardway.plan.daily.task import Pile, Task


def merge(
    session: Session, day: date, earlier: Sequence[Task], fresh: Sequence[Task]
) -> list[Task]:
    """The fresh tasks, and every begun one that no fresh task carries on.

    Such a task is closed at what was done of it. The fresh tasks cover the day's whole work, so
    its answers come out of theirs, and what is left over follows it as `new-3+` follows `new-3`.
    """
    begun = [task for task in records.listed(session, day, earlier) if task.is_begun]
    if not begun:
        return list(fresh)
    answers = records.by_pile(records.work_done(session, day, earlier))
    closed: list[Task] = []
    rest = records.with_outcomes(session, day, fresh)
    for old in begun:
        if not old.is_closed and any(_carries_on(new, old) for new in rest):
            continue
        closed.append(_closed(old))
        taken = records.take(answers, old.piles, old.answered)
        rest = [_without(new, taken) for new in rest]
        rest = [_renamed(new, closed) for new in rest if new.books or new.id != old.id]
    places = {task.id: place for place, task in enumerate(earlier)}
    own = sorted(
        (t for t in closed + rest if t.has_set_length), key=lambda t: places.get(t.id, len(places))
    )
    others = (t for t in closed + rest if not t.has_set_length and (t.count or not t.books))
    return sorted(others, key=time_budget.rank) + own


def _carries_on(new: Task, old: Task) -> bool:
    has_room = new.count >= max(1, min(old.answered, old.count))
    return new.id == old.id and has_room and (new.completed or not old.completed)


def _closed(task: Task) -> Task:
    """A task with a set length needs no closing: it follows its tick."""
    if task.is_closed or task.has_set_length:
        return task
    return replace(task, count=min(task.answered, task.count) or task.count, is_closed=True)


def _without(task: Task, taken: Counter[Pile]) -> Task:
    shared = sum(taken[pile] for pile in task.piles)
    return replace(task, count=max(0, task.count - shared), answered=max(0, task.answered - shared))


def _renamed(task: Task, closed: Sequence[Task]) -> Task:
    while any(task.id == each.id for each in closed):
        task = replace(task, id=f"{task.id}+")
    return task
