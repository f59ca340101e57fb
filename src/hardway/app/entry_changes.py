"""Changing entries of any kind, one at a time or many at once."""

from dataclasses import dataclass
from typing import Any, Literal

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.collection import store, trash
from hardway.collection.books import Kind, Library
from hardway.collection.note_types import BACK, FRONT, SOURCE
from hardway.collection.search import Selection
from hardway.lessons.milestones import open_actions
from hardway.study import bulk
from hardway.study.flashcards import capture as flashcards
from hardway.study.flashcards.saved import SavedFlashcard
from hardway.study.mistakes import photos
from hardway.study.mistakes.fields import FIELDS
from hardway.study.mistakes.saved import SavedMistake

_CARD_FIELDS = {"front": FRONT, "back": BACK, "source": SOURCE}

Action = Literal["add-tag", "remove-tag", "move", "reset", "suspend", "resume", "delete"]


@dataclass(frozen=True)
class Changed(open_actions.Loss):
    changed: int  # entries


def change(
    session: Session, action: Action, chosen: Selection, tags: str = "", book_id: int | None = None
) -> Changed:
    """Apply one action to many entries, as one operation to undo."""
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


def edit(session: Session, entry_id: int, given: dict[str, Any]) -> SavedMistake | SavedFlashcard:
    """Change a mistake or a flashcard by the flags of `hardway edit`."""
    kind, values = store.get(session, entry_id).kind, dict(given)
    book = values.pop("book", None)
    if kind is Kind.LESSON:
        raise HardwayError("A lesson is changed with `hardway lesson revise`.")
    if kind is Kind.MISTAKE:
        _refuse(values.keys() - {field.name for field in FIELDS}, "a mistake")
        values["subject"] = book or values.get("subject")
        return photos.edit_with_files(session, entry_id, **values)
    _refuse(values.keys() - {*_CARD_FIELDS, "field", "tags", "type"}, "a flashcard")
    fields = {name: values[flag] for flag, name in _CARD_FIELDS.items() if flag in values}
    return flashcards.edit(
        session,
        entry_id,
        fields=fields | values.get("field", {}),
        type_id=values.get("type"),
        tags=values.get("tags"),
        deck=book,
    )


def _refuse(flags: set[str], kind: str) -> None:
    if flags:
        flag = min(flags).replace("_", "-")
        raise HardwayError("That entry is {kind}, which has no {flag}.", kind=kind, flag=flag)
