"""Who may look at a learner's mistakes and weekly review, and assign them tasks."""

from typing import NamedTuple

from hardway.accounts import access, audit
from hardway.accounts.session import Session, User
from hardway.base.errors import HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.storage.gate import Operation


class Person(NamedTuple):
    id: int
    name: str


def of_learner(session: Session) -> list[Person]:
    return _people(session, "tutor_id", "learner_id")


def learners(session: Session) -> list[Person]:
    return _people(session, "learner_id", "tutor_id")


def grant(session: Session, tutor: User) -> Person:
    """A former tutor starts afresh, with none of their earlier tasks."""
    if tutor.id == session.user.id:
        raise HardwayError("You cannot be your own tutor; name someone else.")
    with session.write(Phrase("Add a tutor"), tutor.name) as operation:
        if all(each.id != tutor.id for each in of_learner(session)):
            last_task = session.db.value("SELECT last FROM counters WHERE name = 'assignments'")
            pair = {"tutor_id": tutor.id, "learner_id": session.user.id}
            operation.insert("tutors", [pair | {"tasks_after": last_task or 0}])
            audit.record(session.db, session.user.id, operation.label, tutor.name)
    return Person(tutor.id, tutor.name)


def withdraw(session: Session, tutor_id: int) -> Person:
    """Their open tasks leave the plan too."""
    with session.write(Phrase("Remove a tutor")) as operation:
        tutor = next((each for each in of_learner(session) if each.id == tutor_id), None)
        if tutor is None:
            raise NotFoundError("None of your tutors has the id {id}.", id=tutor_id)
        operation.about = tutor.name
        _part(operation, tutor_id, session)
        audit.record(session.db, session.user.id, operation.label, tutor.name)
        return tutor


def resign(session: Session, learner_id: int) -> Person:
    """There is no undo: only the learner can give the view back."""
    with session.write(Phrase("Stop tutoring"), undoable=False) as operation:
        learner = as_learner(session, learner_id)
        _part(operation, session.user.id, learner)
        audit.record(session.db, session.user.id, operation.label, learner.user.name)
        return Person(learner_id, learner.user.name)


def _part(operation: Operation, tutor_id: int, learner: Session) -> None:
    tasks = learner.db.column(
        "SELECT id FROM assignments WHERE tutor_id = ? AND learner_id = ? AND removed_on IS NULL",
        (tutor_id, learner.user.id),
    )
    today = learner.today.isoformat()
    operation.update("assignments", [{"id": task, "removed_on": today} for task in tasks])
    operation.delete("tutors", {"tutor_id": tutor_id, "learner_id": learner.user.id})


def as_learner(session: Session, learner_id: int) -> Session:
    """A session to read with, on the learner's own study day. Never write through it."""
    access.require_tutor(session, learner_id)
    return Session(session.db, learner_id, session.now)


def _people(session: Session, theirs: str, mine: str) -> list[Person]:
    rows = session.db.all(
        f"""SELECT u.id, u.name FROM tutors t JOIN users u ON u.id = t.{theirs}
            WHERE t.{mine} = ? ORDER BY lower(u.name), u.id""",
        (session.user.id,),
    )
    return [Person(*row) for row in rows]
