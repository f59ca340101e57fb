"""Tasks that a tutor assigns. One that the learner accepts is in their plan until it is done."""

from dataclasses import dataclass
from datetime import date

from hardway.accounts import Session, access, audit, tutors
from hardway.base.errors import ConflictError, HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.collection import text
from hardway.plan import skills
from hardway.plan.daily.task import Task, TaskKind, check_minutes
from hardway.study.events import to_day

_MOST_OPEN = 50  # from one tutor, so that a tutor cannot flood a plan
_TASK = "assigned-"


@dataclass(frozen=True)
class Assignment:
    id: int
    tutor: str
    title: str
    minutes: int
    first_day: date
    done: bool = False
    done_on: date | None = None
    accepted_on: date | None = None
    declined_on: date | None = None

    @property
    def is_open(self) -> bool:
        return not (self.done_on or self.declined_on)

    def is_planned_on(self, day: date) -> bool:
        has_begun = max(self.first_day, self.accepted_on or date.max) <= day
        return has_begun and day <= (self.done_on or day) and day < (self.declined_on or date.max)

    def task(self) -> Task:
        skill = skills.first_in(self.title)
        return Task(
            f"{_TASK}{self.id}",
            TaskKind.ASSIGNED,
            skill or self.title,
            skill or str(skills.PRACTICE),
            60 * self.minutes,
            title=self.title,
            assigned_by=self.tutor,
        )


def add(
    session: Session, learner_id: int, title: str, minutes: int = 10, first_day: date | None = None
) -> Assignment:
    """By default it starts on the learner's present study day."""
    with session.write(Phrase("Assign a task"), title) as operation:
        learner = tutors.as_learner(session, learner_id)
        first_day = first_day or learner.today
        if not (title := text.label(title)):
            raise HardwayError("A task needs a name.")
        check_minutes(minutes)
        if first_day < learner.today:
            raise HardwayError(
                "A task cannot start before the learner’s today, {day}.", day=learner.today
            )
        if sum(each.is_open for each in given(session, learner_id)) >= _MOST_OPEN:
            raise HardwayError(
                "{name} has {most} of your tasks open already; remove one first.",
                name=learner.user.name,
                most=_MOST_OPEN,
            )
        [task_id] = operation.new_ids("assignments")
        row = {"id": task_id, "tutor_id": session.user.id, "learner_id": learner_id}
        said = {"title": title, "minutes": minutes, "first_day": first_day.isoformat()}
        operation.insert("assignments", [row | said])
        audit.record(session.db, session.user.id, operation.label, learner.user.name)
        return Assignment(task_id, session.user.name, title, minutes, first_day)


def add_for_all(
    session: Session, title: str, minutes: int = 10, first_day: date | None = None
) -> list[Assignment]:
    """The same task for each of this tutor's learners, with one undo."""
    with session.write(Phrase("Assign a task"), title):
        learners = tutors.learners(session)
        return [add(session, learner.id, title, minutes, first_day) for learner in learners]


def remove(session: Session, learner_id: int, task_id: int) -> Assignment:
    """The earlier days on which it was in the plan keep it."""
    with session.write(Phrase("Remove a task")) as operation:
        found = next((each for each in given(session, learner_id) if each.id == task_id), None)
        if found is None:
            raise NotFoundError("No task has the id {id}.", id=task_id)
        if found.done_on:
            raise ConflictError("That task is done already, so it stays on the record.")
        operation.about = found.title
        today = tutors.as_learner(session, learner_id).today.isoformat()
        operation.update("assignments", [{"id": task_id, "removed_on": today}])
        return found


def given(session: Session, learner_id: int) -> list[Assignment]:
    """This tutor's own: the open ones first, then the latest done."""
    access.require_tutor(session, learner_id)
    found = _where(session, "a.learner_id = ? AND a.tutor_id = ?", learner_id, session.user.id)
    return sorted(found, key=lambda each: each.done_on or date.max, reverse=True)


def tasks_on(session: Session, day: date) -> list[Task]:
    return [each.task() for each in received(session) if each.is_planned_on(day)]


def removed_by(session: Session, day: date) -> set[str]:
    """The ids in the plan of the tasks that were removed on that day or before it."""
    ids = session.db.column(
        "SELECT id FROM assignments WHERE learner_id = ? AND removed_on <= ?",
        (session.user.id, day),
    )
    return {f"{_TASK}{each}" for each in ids}


def received(session: Session) -> list[Assignment]:
    return _where(session, "a.learner_id = ?", session.user.id)


def answer(session: Session, task_id: int, accept: bool) -> Assignment:
    """A task that was accepted can still be declined, until it is done."""
    label = Phrase("Accept a task") if accept else Phrase("Decline a task")
    with session.write(label) as operation:
        found = next((t for t in received(session) if t.id == task_id and t.is_open), None)
        if found is None or (accept and found.accepted_on):
            raise NotFoundError("That invitation is no longer open.")
        operation.about = found.title
        column = "accepted_on" if accept else "declined_on"
        operation.update("assignments", [{"id": task_id, column: session.today.isoformat()}])
        return found


def _where(session: Session, condition: str, *params: object) -> list[Assignment]:
    rows = session.db.all(
        f"""SELECT a.id, u.name, a.title, a.minutes, a.first_day,
                   (SELECT min(m.day) FROM task_marks m
                    WHERE m.user_id = a.learner_id AND m.day >= a.first_day
                      AND m.task = '{_TASK}' || CAST(a.id AS TEXT) AND m.ticked = 1),
                   a.accepted_on, a.declined_on
            FROM assignments a
            JOIN accounts_tutors t ON t.tutor_id = a.tutor_id AND t.learner_id = a.learner_id
            JOIN accounts_users u ON u.id = a.tutor_id
            WHERE a.id > t.tasks_after AND a.removed_on IS NULL AND {condition}
            ORDER BY a.first_day, a.id""",
        params,
    )
    return [
        Assignment(
            n, tutor, title, minutes, date.fromisoformat(first), bool(days[0]), *map(to_day, days)
        )
        for n, tutor, title, minutes, first, *days in rows
    ]
