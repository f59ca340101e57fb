"""What changed from one version to the next, word by word."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any, Literal, NamedTuple

from hardway.accounts import Session
from hardway.collection import store
from hardway.lessons import citations
from hardway.lessons.citations import Quote
from hardway.lessons.lesson import TEXTS, Lesson
from hardway.lessons.sources import store as sources
from hardway.lessons.sources.passage import Shape
from hardway.lessons.standing import Standing

_PROSE = {*TEXTS, "tags", "built_into", "extra"}
# A Chinese character counts as a word.
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+\s*|.\s*", re.DOTALL)
_EXACT_UP_TO = 2_000  # words; beyond it, common words no longer anchor a match, which is quicker


class Piece(NamedTuple):
    change: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class Version:
    number: int
    reviser: str
    at: datetime
    lesson: Lesson
    quotes: tuple[Quote, ...]
    changes: Mapping[str, list[Piece]]  # since the version before, by field

    def as_json(self) -> dict[str, Any]:
        return {
            "version": self.number,
            "by": self.reviser or None,
            "at": self.at.isoformat(),
            **_compared(self.lesson),
            "tags": list(self.lesson.tags),
            "citations": [quote.as_json() for quote in self.quotes],
            "changes": {
                name: [piece._asdict() for piece in pieces] for name, pieces in self.changes.items()
            },
        }


def word_diff(old: str, new: str) -> list[Piece]:
    """Without the removed pieces it reads as the new text."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    keys = [word.strip() for word in before], [word.strip() for word in after]
    matcher = SequenceMatcher(None, *keys, autojunk=len(after) > _EXACT_UP_TO)
    pieces = []
    for change, old_start, old_end, start, end in matcher.get_opcodes():
        if change != "equal":
            pieces.append(Piece("removed", "".join(before[old_start:old_end])))
        pieces.append(Piece("same" if change == "equal" else "added", "".join(after[start:end])))
    return [
        Piece(change, "".join(piece.text for piece in run))
        for change, run in groupby((p for p in pieces if p.text), key=lambda piece: piece.change)
    ]


def swapped(old: str, new: str) -> list[Piece]:
    """For a value that is replaced whole, such as a date."""
    return [piece for piece in (Piece("removed", old), Piece("added", new)) if piece.text]


def between(old: Lesson, new: Lesson) -> dict[str, list[Piece]]:
    before, after = _compared(old), _compared(new)
    return {
        name: word_diff(before[name], value) if name in _PROSE else swapped(before[name], value)
        for name, value in after.items()
        if value != before[name]
    }


def versions(session: Session, standing: Standing) -> list[Version]:
    """Oldest first."""
    revisions = store.revisions(session, standing.entry)
    lessons = [Lesson.of(revision.content) for revision in revisions]
    quotes = citations.quotes(session, (c for lesson in lessons for c in lesson.citations))
    names = {
        user: session.db.value("SELECT name FROM accounts_users WHERE id = ?", (user,))
        for user in {revision.author_id for revision in revisions}
    }
    return [
        Version(
            revision.number,
            names[revision.author_id],
            revision.revised_at,
            lesson,
            tuple(quotes[citation] for citation in lesson.citations),
            between(before, lesson),
        )
        for revision, before, lesson in zip(
            revisions, [lessons[0], *lessons], lessons, strict=False
        )
    ]


def of_source(
    session: Session, source: sources.Source, version: int
) -> Iterator[tuple[int, list[Piece]]]:
    """The passages that a version added, changed or dropped, by number."""
    if version < 2:
        return
    old, new = (
        {
            p.number: p.text
            for p in sources.passages(session, source, n)
            if p.shape is not Shape.HEADING
        }
        for n in (version - 1, version)
    )
    for number in {**new, **old}:
        if old.get(number) != new.get(number):
            yield number, word_diff(old.get(number, ""), new.get(number, ""))


def passage_json(number: int, pieces: Iterable[Piece]) -> dict[str, Any]:
    return {"number": number, "changes": [piece._asdict() for piece in pieces]}


def _compared(lesson: Lesson) -> dict[str, str]:
    plain = (*TEXTS, "stage", "author", "status", "superseded_by", "built_into")
    return {name: str(getattr(lesson, name)) for name in plain} | {
        "tags": ", ".join(lesson.tags),
        "date": lesson.day.isoformat() if lesson.day else "",
        "citations": ", ".join(map(str, lesson.citations)),
        "extra": "\n".join(f"{name}: {value}" for name, value in lesson.extra.items()),
    }
