"""Moving entries and books to the trash, and telling what planned actions go with them."""

from dataclasses import dataclass

from hardway.accounts import Session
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
