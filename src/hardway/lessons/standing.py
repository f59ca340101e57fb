"""Lessons as they stand: with their project, their version and the passages that they cite."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from hardway.accounts import Session
from hardway.base.errors import NotFoundError
from hardway.collection import store
from hardway.collection.books import Kind, Library
from hardway.collection.entry import Entry
from hardway.lessons import citations
from hardway.lessons.citations import Quote
from hardway.lessons.lesson import Lesson
from hardway.storage import batches

_NAME = re.compile(r"(?:(L)-?|#)?(\d{1,15})", re.IGNORECASE)


@dataclass(frozen=True)
class Standing:
    entry: Entry
    lesson: Lesson
    project: str
    quotes: tuple[Quote, ...]

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def version(self) -> int:
        return self.entry.revision

    @property
    def learned_in(self) -> str:
        """The project to show beside it: an archive's book says less than its row did."""
        return self.lesson.named_project or self.project

    def as_json(self, *, hide_answer: bool = False) -> dict[str, Any]:
        """A lesson has no answer to hide."""
        lesson = self.lesson
        return {
            "id": self.id,
            "kind": Kind.LESSON,
            "ref": lesson.label,
            "book": self.project,
            "project": self.project,
            "title": lesson.title,
            "text": lesson.text,
            "recommendation": lesson.recommendation,
            "background": lesson.background,
            "stage": lesson.stage or None,
            "tags": list(lesson.tags),
            "date": lesson.day and lesson.day.isoformat(),
            "author": lesson.author or None,
            "status": lesson.status,
            "superseded_by": lesson.superseded_by or None,
            "built_into": lesson.built_into or None,
            "citations": [quote.as_json() for quote in self.quotes],
            "extra": dict(lesson.extra),
            "revision": self.version,
        }


def is_label(name: str) -> bool:
    return bool(re.fullmatch(r"L\d{1,15}", name, re.IGNORECASE))


def id_of(session: Session, name: int | str) -> int:
    """The entry that a label such as L07, or a plain id, names."""
    found = _NAME.fullmatch(str(name).strip())
    if found and not found[1]:
        return int(found[2])
    if found and (
        entry_id := session.db.value(
            "SELECT entry_id FROM lessons WHERE number = ?", (int(found[2]),)
        )
    ):
        return int(entry_id)
    raise NotFoundError("No lesson has the label or id {name}.", name=name)


def get(session: Session, name: int | str) -> Standing:
    found = next(load(session, [id_of(session, name)]), None)
    if found is None:
        raise NotFoundError("No lesson has the label or id {name}.", name=name)
    if found.entry.trashed:
        raise NotFoundError("Lesson {label} is in the trash.", label=found.lesson.label)
    return found


def load(session: Session, entry_ids: Iterable[int]) -> Iterator[Standing]:
    """Those that this user can read, in the order asked for, even if they are in the trash."""
    return of_entries(session, (e for e in store.load(session, entry_ids) if e.kind is Kind.LESSON))


def of_entries(session: Session, entries: Iterable[Entry]) -> Iterator[Standing]:
    library = Library(session)
    for batch in batches(entries):
        lessons = [Lesson.of(entry.content) for entry in batch]
        quotes = citations.quotes(session, (c for lesson in lessons for c in lesson.citations))
        for entry, lesson in zip(batch, lessons, strict=True):
            cited = tuple(quotes[citation] for citation in lesson.citations)
            yield Standing(entry, lesson, library[entry.book_id].path, cited)
