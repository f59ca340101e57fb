"""What waits for this user's yes or no: books shared with them, and their tutors' tasks."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from hardway.accounts import Session, invitations
from hardway.base.errors import NotFoundError
from hardway.plan.daily import assignments

_ID = re.compile(r"(book|task)-([0-9]{1,15})")


@dataclass(frozen=True)
class Invitation:
    id: str  # "book-3" or "task-7"
    kind: Literal["book", "task"]
    title: str
    sender: str
    role: str | None = None
    minutes: int | None = None
    first_day: date | None = None
    repeat: bool = False  # to a book that they declined or left, so Today does not show it


def waiting(session: Session) -> list[Invitation]:
    tasks = (t for t in assignments.received(session) if t.is_open and not t.accepted_on)
    return [*map(_to_book, invitations.waiting(session)), *map(_to_task, tasks)]


def answer(session: Session, invitation_id: str, accept: bool) -> Invitation:
    if not (found := _ID.fullmatch(invitation_id)):
        raise NotFoundError("That invitation is no longer open.")
    if found[1] == "book":
        return _to_book(invitations.answer(session, int(found[2]), accept))
    return _to_task(assignments.answer(session, int(found[2]), accept))


def _to_book(to: invitations.Invitation) -> Invitation:
    name = f"book-{to.book_id}"
    return Invitation(name, "book", to.book, to.sender, to.role.word, repeat=to.is_repeat)


def _to_task(to: assignments.Assignment) -> Invitation:
    return Invitation(
        f"task-{to.id}", "task", to.title, to.tutor, minutes=to.minutes, first_day=to.first_day
    )
