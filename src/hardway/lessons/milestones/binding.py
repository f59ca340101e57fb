"""What an action was decided on, and how that differs from the present."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from hardway.base.language import Phrase, Translator
from hardway.collection import text
from hardway.lessons.changes import Piece, swapped, word_diff
from hardway.lessons.milestones.catalog import Milestone
from hardway.lessons.register import SavedLesson
from hardway.lessons.sources.passage import wording

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LESSON_CHANGES = {
    "title": Phrase("The lesson’s title changed."),
    "text": Phrase("The lesson’s text changed."),
    "recommendation": Phrase("The lesson’s recommendation changed."),
    "background": Phrase("The lesson’s background changed."),
    "stage": Phrase("The lesson’s stage changed."),
    "tags": Phrase("The lesson’s tags changed."),
    "status": Phrase("The lesson’s status changed."),
}
_CONTEXT_CHANGES = {
    "project": Phrase("The milestone’s project changed."),
    "title": Phrase("The milestone’s title changed."),
    "description": Phrase("The milestone’s description changed."),
    "stage": Phrase("The milestone’s stage changed."),
    "tags": Phrase("The milestone’s tags changed."),
    "date": Phrase("The milestone’s date changed."),
}


@dataclass(frozen=True)
class Change:
    part: str  # lesson, passage or milestone; of a synthesis, also source or reporting_date
    what: str  # a sentence
    before: str = ""
    after: str = ""

    @property
    def pieces(self) -> list[Piece]:
        compare = swapped if _DATE.fullmatch(self.before) else word_diff
        return compare(self.before, self.after)


@dataclass(frozen=True)
class Binding:
    version: int
    lesson: Mapping[str, str]
    passages: Mapping[str, str]  # by `source:passage`, as the source reads now; empty if removed
    context: Mapping[str, str]

    @classmethod
    def of(cls, milestone: Milestone, lesson: SavedLesson) -> Self:
        said = {name: str(getattr(lesson, name) or "") for name in _LESSON_CHANGES}
        passages = {
            f"{quote.source}:{quote.passage}": wording(quote.current_text or "")
            for quote in lesson.citations
        }
        said["tags"] = _in_order(lesson.tags)
        return cls(lesson.revision, said, passages, context_of(milestone))

    @property
    def fingerprint(self) -> str:
        return fingerprint(vars(self))

    def changes_to(self, now: Self, words: Translator) -> Iterator[Change]:
        _ = words.gettext
        if (old := self.version) != (new := now.version):
            what = _("The lesson went from version {old} to version {new}.", old=old, new=new)
            yield Change("lesson", what)
        yield from _differences("lesson", _LESSON_CHANGES, self.lesson, now.lesson, words)
        for ref in {**self.passages, **now.passages}:
            before, after = self.passages.get(ref), now.passages.get(ref)
            if before != after:
                what = _(_passage_change(before, after), ref=ref)
                yield Change("passage", what, before or "", after or "")
        yield from context_changes(self.context, now.context, words)


def context_of(milestone: Milestone) -> dict[str, str]:
    """What a decision depends on. It is stored, so another key or form would make all stale."""
    return {
        "project_id": str(milestone.book_id),
        "project": milestone.project,
        "title": milestone.title,
        "description": milestone.description,
        "stage": milestone.stage or "",
        "tags": _in_order(milestone.tags),
        "date": milestone.date.isoformat(),
    }


def context_changes(
    before: Mapping[str, str], after: Mapping[str, str], words: Translator
) -> Iterator[Change]:
    if before["project_id"] == after["project_id"]:  # a renamed project is the same project
        before = {**before, "project": after["project"]}
    return _differences("milestone", _CONTEXT_CHANGES, before, after, words)


def fingerprint(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _in_order(tags: list[str]) -> str:
    """So that typing the same tags in another order changes nothing."""
    return ", ".join(sorted(tags, key=text.fold))


def _passage_change(before: str | None, after: str | None) -> Phrase:
    if before is None:
        return Phrase("The lesson now cites passage {ref}.")
    if after is None:
        return Phrase("The lesson no longer cites passage {ref}.")
    if after:
        return Phrase("Passage {ref} was reworded in its source.")
    return Phrase("Passage {ref} was removed from its source.")


def _differences(
    part: str,
    sentences: Mapping[str, Phrase],
    before: Mapping[str, str],
    after: Mapping[str, str],
    words: Translator,
) -> Iterator[Change]:
    for name, sentence in sentences.items():
        if before[name] != after[name]:
            yield Change(part, words.gettext(sentence), before[name], after[name])
