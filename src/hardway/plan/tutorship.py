"""Adding and removing a tutor, whose tasks come and go with them."""

from hardway.accounts import Session, roster, tutors
from hardway.accounts.tutors import Person
from hardway.base.errors import NotFoundError
from hardway.base.language import Phrase
from hardway.storage import Operation


def grant(session: Session, name: str) -> Person:
    """A former tutor starts afresh, with none of their earlier tasks."""
    tutor = roster.person(session.db, name)
    with session.write(Phrase("Add a tutor"), tutor.name) as operation:
        last_task = session.db.value("SELECT coalesce(max(id), 0) FROM assignments")
        tutors.add(session, operation, tutor, last_task)
    return Person(tutor.id, tutor.name)


def withdraw(session: Session, tutor_id: int) -> Person:
    with session.write(Phrase("Remove a tutor")) as operation:
        tutor = next((each for each in tutors.of_learner(session) if each.id == tutor_id), None)
        if tutor is None:
            raise NotFoundError("None of your tutors has the id {id}.", id=tutor_id)
        operation.about = tutor.name
        _end(operation, tutor_id, session)
        return tutor


def resign(session: Session, learner_id: int) -> Person:
    """There is no undo: only the learner can give the view back."""
    with session.write(Phrase("Stop tutoring"), undoable=False) as operation:
        learner = tutors.as_learner(session, learner_id)
        operation.about = learner.user.name
        _end(operation, session.user.id, learner)
        return Person(learner_id, learner.user.name)


def _end(operation: Operation, tutor_id: int, learner: Session) -> None:
    """The tutor's tasks leave the plan too."""
    tasks = learner.db.column(
        "SELECT id FROM assignments WHERE tutor_id = ? AND learner_id = ? AND removed_on IS NULL",
        (tutor_id, learner.user.id),
    )
    today = learner.today.isoformat()
    operation.update("assignments", [{"id": task, "removed_on": today} for task in tasks])
    tutors.remove(operation, tutor_id, learner.user.id)
