"""The learner's own recurring tasks: listening, shadowing, a past paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from hardway.accounts import Session
from hardway.base.errors import HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.collection import text
from hardway.plan import skills
from hardway.plan.daily import time_budget
from hardway.plan.daily.task import Task, TaskKind, check_minutes
from hardway.study import durations

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


@dataclass(frozen=True)
class Routine:
    id: int
    title: str
    area: str
    skill: str
    minutes: int
    weekdays: tuple[str, ...]  # of `WEEKDAYS`

    def task(self) -> Task:
        name, kind = f"routine-{self.id}", TaskKind.ROUTINE
        return Task(name, kind, self.area, self.skill, 60 * self.minutes, title=self.title)


def add(
    session: Session,
    title: str,
    minutes: int = 10,
    *,
    area: str = "",
    skill: str = "",
    weekdays: Iterable[str] = WEEKDAYS,
) -> Routine:
    """The area and skill default to the skill that the title names."""
    if not (title := text.label(title)):
        raise HardwayError("A recurring task needs a name.")
    check_minutes(minutes)
    days = tuple(sorted({_weekday(name) for name in weekdays}))
    if not days:
        raise HardwayError("A recurring task needs at least one day of the week.")
    named = skills.first_in(f"{title} {area}")
    area, skill = text.label(area) or named or title, text.label(skill) or named or skills.PRACTICE
    with session.write(Phrase("Add a recurring task"), title) as operation:
        routine = Routine(
            operation.new_ids("routines")[0], title, area, str(skill), minutes, _names(days)
        )
        stored = {"weekdays": "".join(map(str, days)), "first_day": session.today}
        operation.insert("routines", [vars(routine) | stored | {"user_id": session.user.id}])
        return routine


def remove(session: Session, routine_id: int) -> Routine:
    """From today. The days on which it was assigned keep it."""
    with session.write(Phrase("Remove a recurring task"), personal=True) as operation:
        found = next((each for each in current(session) if each.id == routine_id), None)
        if found is None:
            raise NotFoundError("No recurring task has the id {id}.", id=routine_id)
        operation.about = found.title
        operation.update("routines", [{"id": found.id, "ended_day": session.today.isoformat()}])
        return found


def current(session: Session, day: date | None = None) -> list[Routine]:
    rows = session.db.all(
        """SELECT id, title, area, skill, minutes, weekdays FROM routines
           WHERE user_id = :user AND first_day <= :day AND (ended_day IS NULL OR ended_day > :day)
           ORDER BY id""",
        {"user": session.user.id, "day": day or session.today},
    )
    return [
        Routine(routine_id, title, area, skill, minutes, _names(map(int, weekdays)))
        for routine_id, title, area, skill, minutes, weekdays in rows
    ]


def tasks_on(session: Session, day: date) -> list[Task]:
    weekday = WEEKDAYS[day.weekday()]
    return [each.task() for each in current(session, day) if weekday in each.weekdays]


def seconds_by_weekday(session: Session) -> list[float]:
    """The time for cards on each day of the week, Monday first."""
    minutes, own = durations.minutes_per_day(session), current(session)
    return [
        time_budget.study_seconds(
            minutes, sum(60 * r.minutes for r in own if weekday in r.weekdays)
        )
        for weekday in WEEKDAYS
    ]


def _names(weekdays: Iterable[int]) -> tuple[str, ...]:
    """They are stored as digits, Monday being 0."""
    return tuple(WEEKDAYS[day] for day in weekdays)


def _weekday(name: str) -> int:
    if (short := text.fold(name)[:3]) not in WEEKDAYS:
        raise HardwayError("“{name}” is not a day of the week; give one such as mon.", name=name)
    return WEEKDAYS.index(short)
