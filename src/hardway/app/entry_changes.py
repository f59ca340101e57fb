"""Deleting entries and books, and changing many entries at once.

Each reply tells of the planned actions that a deletion takes out of sight.
"""

from dataclasses import dataclass
from typing import Literal

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.collection import search, trash
from hardway.collection.books import Library, SavedBook
from hardway.collection.search import Selection
from hardway.lessons.milestones import open_actions
from hardway.lessons.milestones.open_actions import Loss


@dataclass(frozen=True)
class Deleted(Loss):
    deleted: int


@dataclass(frozen=True)
class DeletedBook(Deleted, SavedBook):
    """The book as it was."""


def delete_entries(session: Session, selection: Selection) -> Deleted:
    """Refused if the selection names an entry or a card that the user does not have."""
    before = open_actions.in_sight(session)
    deleted = trash.delete(session, search.existing(session, selection))
    return Deleted(deleted=deleted, **vars(open_actions.lost(session, before)))


def delete_book(session: Session, book_id: int) -> DeletedBook:
    book, before = Library(session)[book_id], open_actions.in_sight(session)
    trash.delete_book(session, book_id)
    return DeletedBook.of(book, deleted=1, **vars(open_actions.lost(session, before)))


Action = Literal["add-tag", "remove-tag", "move", "reset", "suspend", "resume", "delete"]


@dataclass(frozen=True)
class Changed(Loss):
    changed: int  # entries


def change(
    session: Session, action: Action, chosen: Selection, tags: str = "", book_id: int | None = None
) -> Changed:
    """Apply one action to many entries, as one operation to undo."""
    from hardway.study import bulk  # `hardway rm` starts without the schedulers

    match action:
        case "add-tag":
            changed = bulk.retag(session, chosen, add=[tags])
        case "remove-tag":
            changed = bulk.retag(session, chosen, remove=[tags])
        case "move":
            if book_id is None:
                raise HardwayError("Choose the book to move them to.")
            changed = bulk.move(session, chosen, Library(session)[book_id])
        case "delete":
            before = open_actions.in_sight(session)
            changed = trash.delete(session, chosen)
            return Changed(changed=changed, **vars(open_actions.lost(session, before)))
        case _:
            actions = {"reset": bulk.reset, "suspend": bulk.suspend, "resume": bulk.resume}
            changed = actions[action](session, chosen)
    return Changed([], None, changed)
