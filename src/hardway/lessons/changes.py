"""What changed from one version to the next, word by word."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Any, Literal

from hardway.accounts import Session
from hardway.accounts.session import read_user
from hardway.collection import store
from hardway.lessons import citations, register
from hardway.lessons.citations import Quote
from hardway.lessons.fields import TEXTS
from hardway.lessons.lesson import Lesson
from hardway.lessons.sources import store as sources
from hardway.lessons.sources.passage import Shape

_PROSE = {*TEXTS, "tags", "built_into", "extra"}
# A Chinese character counts as a word.
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+\s*|.\s*", re.DOTALL)
_EXACT_UP_TO = 2_000  # words; beyond it, common words no longer anchor a match, which is quicker


@dataclass(frozen=True)
class Piece:
    change: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class LessonVersion:
    version: int
    by: str | None
    at: str
    day: dt.date  # the reader's study day at that instant
    title: str
    text: str
    recommendation: str
    background: str
    stage: str
    author: str
    status: str
    superseded_by: str
    built_into: str
    tags: list[str]
    date: str
    citations: list[Quote]
    extra: str  # a line for each field
    changes: Mapping[str, list[Piece]]  # since the version before, by field


@dataclass(frozen=True)
class PassageChange:
    number: int
    changes: list[Piece]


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


def versions(session: Session, name: int | str) -> list[LessonVersion]:
    """Oldest first."""
    revisions = store.revisions(session, register.entry_of(session, name))
    lessons = [Lesson.of(revision.content) for revision in revisions]
    quotes = citations.quotes(session, (c for lesson in lessons for c in lesson.citations))
    authors = {user: read_user(session.db, user) for user in {r.author_id for r in revisions}}
    found = []
    for revision, (before, lesson) in zip(revisions, pairwise([lessons[0], *lessons]), strict=True):
        lists: dict[str, Any] = {
            "tags": list(lesson.tags),
            "citations": [quotes[c] for c in lesson.citations],
        }
        found.append(
            LessonVersion(
                version=revision.number,
                by=authors[revision.author_id].name or None,
                at=revision.revised_at.isoformat(),
                day=session.day_of(revision.revised_at),
                **_as_text(lesson) | lists,
                changes=_between(before, lesson),
            )
        )
    return found


def of_source(session: Session, source_id: int, version: int | None = None) -> list[PassageChange]:
    """The passages that a version added, changed or dropped; by default, the current version."""
    source = sources.get(session, source_id)
    if (version := version or source.version) < 2:
        return []
    old, new = (
        {
            p.number: p.text
            for p in sources.passages(session, source, n)
            if p.shape is not Shape.HEADING
        }
        for n in (version - 1, version)
    )
    return [
        PassageChange(number, word_diff(old.get(number, ""), new.get(number, "")))
        for number in {**new, **old}
        if old.get(number) != new.get(number)
    ]


def _between(old: Lesson, new: Lesson) -> dict[str, list[Piece]]:
    before, after = _as_text(old), _as_text(new)
    return {
        name: word_diff(before[name], value) if name in _PROSE else swapped(before[name], value)
        for name, value in after.items()
        if value != before[name]
    }


def _as_text(lesson: Lesson) -> dict[str, Any]:
    plain = (*TEXTS, "stage", "author", "status", "superseded_by", "built_into")
    return {name: str(getattr(lesson, name)) for name in plain} | {
        "tags": ", ".join(lesson.tags),
        "date": lesson.day.isoformat() if lesson.day else "",
        "citations": ", ".join(map(str, lesson.citations)),
        "extra": "\n".join(f"{name}: {value}" for name, value in lesson.extra.items()),
    }
