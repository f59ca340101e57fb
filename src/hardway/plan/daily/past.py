"""The plans of days that are over."""

from collections.abc import Sequence
from datetime import date, timedelta

from hardway.accounts import Session
from hardway.base import clock
from hardway.plan.daily import assignments, kept_work, records, routines, unopened
from hardway.plan.daily.task import Task, TaskKind
from hardway.storage import marks
from hardway.study import pace

_STORED_FOR = timedelta(days=14)  # the review's week, and the one that it is compared with


def tasks_on(session: Session, days: Sequence[date]) -> dict[date, list[Task]]:
    """With their outcomes. `days` are in order and close together; those before the start are left out."""
    stored = {day: tasks for day in days if (tasks := records.assigned(session, day)) is not None}
    found = {day: _as_it_ended(session, day, tasks) for day, tasks in stored.items()}
    start, paused = began(session), pace.paused_days(session)
    found |= unopened.tasks_on(session, [d for d in days if d >= start and d not in stored])
    return {
        day: [task for task in tasks if task.is_begun or day not in paused]
        for day, tasks in found.items()
    }


def store_studied_days(session: Session) -> None:
    """Store the plans of recent days that were studied unopened, before any setting changes."""
    days = session.db.column(
        """SELECT DISTINCT day FROM study_daily_totals t WHERE user_id = ? AND day >= ? AND day < ?
           AND NOT EXISTS (SELECT 1 FROM plans p WHERE p.user_id = t.user_id AND p.day = t.day)
           ORDER BY day""",
        (session.user.id, session.today - _STORED_FOR, session.today),
    )
    for day, tasks in tasks_on(session, [date.fromisoformat(day) for day in days]).items():
        records.assign(session, day, tasks)


def _as_it_ended(session: Session, day: date, stored: Sequence[Task]) -> list[Task]:
    """A plan is stored at each look, so it may name work that was taken away after the last one.

    What was still to do of such work is worked out from history, as for a day never opened.
    """
    tasks = records.listed(session, day, stored)
    withdrawn = [task for task in tasks if not task.completed and _is_withdrawn(session, day, task)]
    if not withdrawn:
        return tasks
    piles = {pile for task in withdrawn for pile in task.piles}
    rebuilt = unopened.tasks_on(session, [day], was_opened=True)[day] if piles else []
    fresh = [task for task in tasks if task not in withdrawn and not task.is_closed]
    taken = {pile for task in fresh for pile in task.piles}
    fresh += [t for t in rebuilt if piles.intersection(t.piles) and taken.isdisjoint(t.piles)]
    return records.listed(session, day, kept_work.merge(session, day, stored, fresh))


def _is_withdrawn(session: Session, day: date, task: Task) -> bool:
    """Whether its cards were undone at any time, or it or they were removed within the day."""
    if task.kind is TaskKind.ROUTINE:
        return task.id not in {each.id for each in routines.tasks_on(session, day)}
    if task.kind is TaskKind.ASSIGNED:
        unplanned = (t.task().id for t in assignments.received(session) if not t.is_planned_on(day))
        return task.id in {*unplanned, *assignments.removed_by(session, day)}
    if not task.newest_card:
        return False
    books, day_end = marks(task.books), clock.to_millis(session.start_of(day + timedelta(1)))
    among = f"book_id IN ({books}) AND id <= ?" if task.books else "id = ?"
    [(stock, book_trashed_at)] = session.db.all(
        f"""SELECT count(*), (SELECT min(trashed_at) FROM collection_books WHERE id IN ({books}))
            FROM collection_cards WHERE {among} AND (live = 1 OR trashed_at >= ?)""",
        (*task.books, *task.books, task.newest_card, day_end),
    )
    return bool(stock < task.stock or (book_trashed_at or day_end) < day_end)


def first_day(session: Session) -> date | None:
    """The first day with any history, imported or not."""
    event = session.db.value(
        "SELECT min(day) FROM study_events WHERE user_id = ?", (session.user.id,)
    )
    days = (event and date.fromisoformat(event), _first_planned(session))
    return min(filter(None, days), default=None)


def began(session: Session) -> date:
    """Imported history is older than this, and no plan asked anything of those days."""
    first_written = session.db.value(
        """SELECT coalesce((SELECT min(r.revised_at) FROM collection_revisions r WHERE r.entry_id = e.id),
                           e.revised_at)
           FROM collection_entries e
           WHERE e.id = (SELECT min((SELECT min(id) FROM collection_entries
                                     WHERE book_id = b.id AND trashed_at IS NULL))
                         FROM collection_books b WHERE b.keeper_id = ?)""",
        (session.user.id,),
    )
    arrival = min(
        session.day_of(clock.from_millis(first_written)) if first_written else session.today,
        _first_planned(session) or session.today,
    )
    return max(first_day(session) or session.today, arrival)


def _first_planned(session: Session) -> date | None:
    day = session.db.value(
        """SELECT min(day) FROM (SELECT min(day) AS day FROM plans WHERE user_id = :user
           UNION ALL SELECT min(first_day) FROM routines WHERE user_id = :user) AS firsts""",
        {"user": session.user.id},
    )
    return date.fromisoformat(day) if day else None
