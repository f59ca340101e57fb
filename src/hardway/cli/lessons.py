"""Lessons in the terminal, printed from the same JSON that programs get."""

from collections.abc import Iterable, Iterator
from typing import Any

from hardway.collection.text import first_line

_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
_STATES = {"same": "", "changed": " (changed since)", "gone": " (gone from the source)"}


def lesson_lines(lesson: dict[str, Any]) -> Iterator[tuple[str, object]]:
    yield "Label", lesson["ref"]
    for key in (
        *("title", "project", "text", "recommendation", "background", "stage", "tags", "date"),
        *("author", "status", "superseded_by", "built_into"),
    ):
        yield key.replace("_", " ").capitalize(), lesson[key]
    yield "Version", lesson["revision"]
    for quote in lesson["citations"]:
        place = f"{quote['ref']} {quote['source_title']}{_STATES[quote['state']]}"
        yield "Cites", f"{place}\n“{first_line(quote['text'], 300)}”"
    yield from lesson["extra"].items()


def marked(pieces: Iterable[tuple[str, str]]) -> str:
    """A word diff in the notation of `git diff --word-diff`."""
    return "".join(_MARKS[change].format(text) for change, text in pieces)
