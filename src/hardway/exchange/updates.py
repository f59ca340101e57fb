"""What an import changes in an entry that we had: which cells are news, and old beside new."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from hardway.base.language import Phrase, Translator
from hardway.collection.entry import Content
from hardway.study.mistakes import fields as mistakes

T = TypeVar("T")

# The names that content is stored under. Any other is a file's own, and is shown as it is.
_LABELS = {
    **{field.key: field.label for field in mistakes.FIELDS},
    "Front": Phrase("Front"),
    "Back": Phrase("Back"),
    "Source": Phrase("Source"),
    "title": Phrase("Title"),
    "text": Phrase("Lesson"),
    "recommendation": Phrase("Recommendation"),
    "background": Phrase("Background"),
    "type": Phrase("Type"),
    "stage": Phrase("Stage"),
    "project": Phrase("Project"),
    "author": Phrase("Author"),
    "status": Phrase("Status"),
    "built_into": Phrase("Built into"),
    "deck": Phrase("Deck"),
    "cards": Phrase("Cards"),
    "reviews": Phrase("Reviews"),
    "due": Phrase("Due"),
    "suspended": Phrase("Suspended"),
    "repeat": Phrase("Wrong again"),
}


class Change(NamedTuple):
    field: str
    old: str
    new: str


class Update(NamedTuple):
    id: int  # the entry's
    row: int | str
    title: str
    changes: Sequence[Change]

    def as_json(self, words: Translator) -> dict[str, Any]:
        changes = [
            change._asdict() | {"label": words.gettext(label) if label else change.field}
            for change in self.changes
            for label in [_LABELS.get(change.field)]
        ]
        return self._asdict() | {"changes": changes}


def news(row: Mapping[str, T], versions: Sequence[Mapping[str, T]]) -> dict[str, T]:
    """The cells that the entry has never held. So its edits outlast a file, however old."""
    return {
        name: cell
        for name, cell in row.items()
        if all((version.get(name) or None) != (cell or None) for version in versions)
    }


def between(old: Content, new: Content) -> list[Change]:
    before, after = _cells(old), _cells(new)
    pairs = (Change(name, before.get(name, ""), after.get(name, "")) for name in before | after)
    return [change for change in pairs if change.old != change.new]


def _cells(content: Content) -> dict[str, str]:
    details = {name: content.details.get(name, "") for name in ("type", "date", "built_into")}
    return {
        **content.fields,
        "tags": ", ".join(content.tags),
        **details,
        **content.facets,
        **{name + " " * (name in content.fields): cell for name, cell in content.extra.items()},
    }
