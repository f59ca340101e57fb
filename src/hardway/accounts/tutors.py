"""Who may look at a learner's mistakes and weekly review, and assign them tasks.

`plan.tutorship` adds and removes tutors, since that also changes the learner's tasks.
"""

from dataclasses import dataclass

from hardway.accounts import access, audit
from hardway.accounts.session import Session, User
from hardway.base.errors import HardwayError
from hardway.storage.gate import Operation


@dataclass(frozen=True)
class Person:
    id: int
    name: str


def of_learner(session: Session) -> list[Person]:
    return _people(session, "tutor_id", "learner_id")


def learners(session: Session) -> list[Person]:
    return _people(session, "learner_id", "tutor_id")


def add(session: Session, operation: Operation, tutor: User, tasks_after: int) -> None:
    """Only their tasks with ids above `tasks_after` count."""
    if tutor.id == session.user.id:
        raise HardwayError("You cannot be your own tutor; name someone else.")
    if all(each.id != tutor.id for each in of_learner(session)):
        pair = {"tutor_id": tutor.id, "learner_id": session.user.id}
        operation.insert("tutors", [pair | {"tasks_after": tasks_after}])
        audit.record(session.db, session.user.id, operation.label, tutor.name)


def remove(operation: Operation, tutor_id: int, learner_id: int) -> None:
    operation.delete("tutors", {"tutor_id": tutor_id, "learner_id": learner_id})
    audit.record(operation.db, operation.user_id, operation.label, operation.about)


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
