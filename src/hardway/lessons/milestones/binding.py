"""What an action was decided on, and how that differs from the present."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from hardway.base.language import Phrase, Translator
from hardway.lessons.changes import Piece, swapped, word_diff
from hardway.lessons.lesson import TEXTS
from hardway.lessons.milestones.milestone import Milestone, listed
from hardway.lessons.sources.passage import wording
from hardway.lessons.standing import Standing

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
    sentence: Phrase
    values: Mapping[str, object] = field(default_factory=dict)
    before: str = ""
    after: str = ""

    def told(self, words: Translator) -> str:
        return words.gettext(self.sentence, **self.values)

    def pieces(self) -> list[Piece]:
        compare = swapped if _DATE.fullmatch(self.before) else word_diff
        return compare(self.before, self.after)

    def as_json(self) -> dict[str, Any]:
        told = self.told(Translator())
        return {"part": self.part, "what": told, "before": self.before, "after": self.after}


@dataclass(frozen=True)
class Binding:
    version: int
    lesson: Mapping[str, str]
    passages: Mapping[str, str]  # by `source:passage`, as the source reads now; empty if removed
    context: Mapping[str, str]

    @classmethod
    def of(cls, milestone: Milestone, standing: Standing) -> Self:
        lesson = standing.lesson
        said = {name: str(getattr(lesson, name)) for name in (*TEXTS, "stage", "status")}
        passages = {
            f"{quote.citation.source}:{quote.citation.passage}": wording(quote.current_text or "")
            for quote in standing.quotes
        }
        said["tags"] = listed(lesson.tags)
        return cls(standing.version, said, passages, milestone.context())

    @property
    def fingerprint(self) -> str:
        return fingerprint(vars(self))

    def changes_to(self, now: Self) -> list[Change]:
        return [
            *self._lesson_changes(now),
            *self._passage_changes(now),
            *context_changes(self.context, now.context),
        ]

    def _lesson_changes(self, now: Self) -> Iterator[Change]:
        if self.version != now.version:
            sentence = Phrase("The lesson went from version {old} to version {new}.")
            yield Change("lesson", sentence, {"old": self.version, "new": now.version})
        yield from _differences("lesson", _LESSON_CHANGES, self.lesson, now.lesson)

    def _passage_changes(self, now: Self) -> Iterator[Change]:
        for ref in {**self.passages, **now.passages}:
            before, after = self.passages.get(ref), now.passages.get(ref)
            if before == after:
                continue
            if before is None:
                sentence = Phrase("The lesson now cites passage {ref}.")
            elif after is None:
                sentence = Phrase("The lesson no longer cites passage {ref}.")
            elif after:
                sentence = Phrase("Passage {ref} was reworded in its source.")
            else:
                sentence = Phrase("Passage {ref} was removed from its source.")
            yield Change("passage", sentence, {"ref": ref}, before or "", after or "")


def context_changes(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Change]:
    if before["project_id"] == after["project_id"]:  # a renamed project is the same project
        before = {**before, "project": after["project"]}
    return _differences("milestone", _CONTEXT_CHANGES, before, after)


def fingerprint(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _differences(
    part: str, sentences: Mapping[str, Phrase], before: Mapping[str, str], after: Mapping[str, str]
) -> Iterator[Change]:
    for name, sentence in sentences.items():
        if before[name] != after[name]:
            yield Change(part, sentence, before=before[name], after=after[name])
