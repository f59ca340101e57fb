"""Entries of any kind, side by side."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from hardway.accounts import Session
from hardway.collection.books import Kind, Library
from hardway.collection.entry import Entry
from hardway.lessons import standing as lessons
from hardway.markup import TextFormat
from hardway.storage import batches
from hardway.study.flashcards import standing as flashcards
from hardway.study.mistakes import standing as mistakes


class _View(Protocol):
    @property
    def entry(self) -> Entry: ...
    def as_json(self, *, hide_answer: bool = False) -> dict[str, Any]: ...


_VIEWS: dict[Kind, Callable[[Session, Iterable[Entry]], Iterator[_View]]] = {
    Kind.MISTAKE: mistakes.of_entries,
    Kind.CARD: flashcards.of_entries,
    Kind.LESSON: lessons.of_entries,
}


def as_json(
    session: Session, entries: Iterable[Entry], *, hide_answer: bool = False
) -> Iterator[dict[str, Any]]:
    """Each entry as its own feature describes it, in the order given."""
    for batch in batches(entries):
        views = {
            view.entry.id: view
            for kind in {entry.kind for entry in batch}
            for view in _VIEWS[kind](session, [entry for entry in batch if entry.kind is kind])
        }
        yield from (views[entry.id].as_json(hide_answer=hide_answer) for entry in batch)


@dataclass(frozen=True)
class Summary:
    """Enough to tell an entry apart in a list."""

    id: int
    kind: Kind
    book: str
    title: str
    text_format: TextFormat


def summaries(session: Session, entries: Iterable[Entry]) -> Iterator[Summary]:
    library = Library(session)
    for entry in entries:
        fields = entry.content.fields
        title = (
            next(iter(fields.values()), "") if entry.kind is Kind.CARD else fields.get("title", "")
        )
        book = library[entry.book_id].path
        yield Summary(entry.id, entry.kind, book, title, entry.content.text_format)
