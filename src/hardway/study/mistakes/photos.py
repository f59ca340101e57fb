"""Changing a stored mistake's photos: a new recipe, or their text in their place."""

from collections.abc import Mapping
from typing import Any

from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.base.errors import HardwayError
from hardway.collection.photos import album
from hardway.collection.photos.edit import Edit
from hardway.study.mistakes import capture
from hardway.study.mistakes.standing import Standing


def nth(saved: Standing, number: int) -> str:
    """Counted from 1: those of the question, then those that are only kept."""
    held = (*saved.mistake.photos, *saved.mistake.kept_photos)
    if not 1 <= number <= len(held):
        raise HardwayError("Mistake {id} has no photo {number}.", id=saved.id, number=number)
    return held[number - 1]


def retouch(session: Session, saved: Standing, photo: str, steps: Mapping[str, Any]) -> Standing:
    """Make a photo afresh from its original, by these steps alone."""
    access.require(session, saved.entry.book_id, Role.EDITOR)
    mistake = saved.mistake
    edit = Edit.of({**steps, "original": mistake.edit_of(photo).original})
    clean = album.develop(session, edit)
    return capture.edit(
        session,
        saved.id,
        saved.entry.revision,
        photos=[clean if name == photo else name for name in mistake.photos],
        kept_photos=[clean if name == photo else name for name in mistake.kept_photos],
        photo_edits={**saved.entry.content.photo_edits, clean: edit.as_json()},
    )


def accept_text(session: Session, saved: Standing, photo: str, text: str) -> Standing:
    """The text joins the question, and the photo leaves it but is kept."""
    mistake = saved.mistake
    if photo not in mistake.photos:
        raise HardwayError("That photo's text has been accepted already.")
    if not text:
        raise HardwayError("No text was found in the photo. Is it upright?")
    return capture.edit(
        session,
        saved.id,
        saved.entry.revision,
        title=f"{mistake.title}\n\n{text}",
        photos=[name for name in mistake.photos if name != photo],
        kept_photos=[*mistake.kept_photos, photo],
    )
