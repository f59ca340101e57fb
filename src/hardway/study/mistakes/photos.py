"""A mistake's photos: logging with files, cleaning a photo afresh, and reading its text.

Cleaning and reading are slow, so they happen outside the write.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import media, store, text
from hardway.collection.books import Kind
from hardway.collection.fields import Shape, of_shape
from hardway.collection.photos import album
from hardway.collection.photos.edit import Edit
from hardway.study.mistakes import capture
from hardway.study.mistakes.capture import LoggedMistake
from hardway.study.mistakes.fields import FIELDS
from hardway.study.mistakes.mistake import Mistake
from hardway.study.mistakes.saved import SavedMistake


@dataclass(frozen=True)
class Transcript:
    text: str
    accepted: bool  # it has become part of the question


def log_with_files(session: Session, steps: Mapping[str, Any], **values: Any) -> LoggedMistake:
    """Log a mistake whose photos are given as paths. Those of the question are cleaned by `steps`."""
    cleaned = {}
    for path in values.pop("photos") if steps else ():
        edit = Edit.of({**steps, "original": album.add_file(session, path, undoable=False)})
        cleaned[album.develop(session, edit).name] = edit.recipe()
    with session.write(Phrase("Log a mistake"), text.first_line(text.tidy(values["title"] or ""))):
        values = {"photos": list(cleaned)} | _with_files_stored(session, values)
        logged = capture.log(session, Mistake.written(**values, photo_edits=cleaned))
    album.make_searchable(session, logged.photos)
    return logged


def edit_with_files(session: Session, entry_id: int, **values: Any) -> SavedMistake:
    """Edit a mistake, with any new photos given as paths."""
    with session.write(Phrase("Edit a mistake"), f"#{entry_id}"):
        edited = capture.edit(session, entry_id, **_with_files_stored(session, values))
    album.make_searchable(session, edited.photos if "photos" in values else ())
    return edited


def _with_files_stored(session: Session, values: dict[str, Any]) -> dict[str, Any]:
    return values | {
        field.name: [album.add_file(session, path) for path in values[field.name]]
        for field in of_shape(FIELDS, Shape.PHOTOS)
        if field.name in values
    }


def retouch(
    session: Session, entry_id: int, number: int, steps: Mapping[str, Any], *, reset: bool = False
) -> SavedMistake:
    """Make a photo afresh from its original. Its other steps stay, unless `reset`."""
    entry = store.get(session, entry_id, Kind.MISTAKE)
    access.require(session, entry.book_id, Role.EDITOR)
    mistake = Mistake.of_content(entry.content)
    photo = _nth(mistake, entry_id, number)
    earlier = mistake.edit_of(photo)
    edit = Edit.of({**(Edit(earlier.original) if reset else earlier).recipe(), **steps})
    clean = album.develop(session, edit).name
    edited = capture.edit(
        session,
        entry_id,
        entry.revision,
        photos=[clean if name == photo else name for name in mistake.photos],
        kept_photos=[clean if name == photo else name for name in mistake.kept_photos],
        photo_edits={**entry.content.photo_edits, clean: edit.recipe()},
    )
    album.make_searchable(session, edited.photos)
    return edited


def file(session: Session, entry_id: int, number: int, *, original: bool) -> tuple[str, bytes]:
    """The name and content of a photo, as it is shown or as it was taken."""
    mistake = Mistake.load(session, entry_id)
    photo = _nth(mistake, entry_id, number)
    name = mistake.edit_of(photo).original if original else photo
    return name, media.read(session, name)


def transcribe(session: Session, entry_id: int, number: int, *, accept: bool) -> Transcript:
    """With `accept`, the text joins the question, and the photo leaves it but is kept."""
    entry = store.get(session, entry_id, Kind.MISTAKE)
    mistake = Mistake.of_content(entry.content)
    photo = _nth(mistake, entry_id, number)
    found = album.text_of(session, photo)
    if accept:
        if photo not in mistake.photos:
            raise HardwayError("That photo's text has been accepted already.")
        if not found:
            raise HardwayError("No text was found in the photo. Is it upright?")
        capture.edit(
            session,
            entry_id,
            entry.revision,
            title=f"{mistake.title}\n\n{found}",
            photos=[name for name in mistake.photos if name != photo],
            kept_photos=[*mistake.kept_photos, photo],
        )
    return Transcript(found, accept)


def _nth(mistake: Mistake, entry_id: int, number: int) -> str:
    """Counted from 1: those of the question, then those that are only kept."""
    held = (*mistake.photos, *mistake.kept_photos)
    if not 1 <= number <= len(held):
        raise HardwayError("Mistake {id} has no photo {number}.", id=entry_id, number=number)
    return held[number - 1]
