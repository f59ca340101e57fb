"""Stored photos: making clean ones from originals, and keeping the text that is read in them.

Both are slow, so call these before or after a write, never inside one.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.collection import index, media, search, text
from hardway.collection.books import Kind
from hardway.collection.photos import recognition
from hardway.collection.photos.edit import Edit
from hardway.collection.search import Selection


def image(session: Session, name: str) -> bytes:
    media.require_images(session, [name])
    return media.read(session, name)


def develop(session: Session, edit: Edit) -> str:
    """Store the clean photo that a recipe makes, and return its name."""
    from hardway.collection.photos import cleanup

    original = image(session, edit.original)
    if edit.changes_nothing:
        return edit.original
    clean = cleanup.develop(original, edit)
    with session.db.transaction():
        name = media.add(session, clean, undoable=False)
        origin = "INSERT INTO photo_origins VALUES (?, ?) ON CONFLICT DO NOTHING"
        session.db.execute(origin, (name, edit.original))
    return name


def text_of(session: Session, name: str) -> str:
    """What a photo says. It is read once, and from then on a search finds the photo by it."""
    db, data = session.db, image(session, name)
    known: str | None = db.value("SELECT text FROM photo_texts WHERE name = ?", (name,))
    if known is not None:
        return known
    found = text.tidy(recognition.read(data))
    # Not an operation: Undo must still mean the last thing that the user did.
    with db.transaction():
        db.execute("INSERT INTO photo_texts VALUES (?, ?) ON CONFLICT DO NOTHING", (name, found))
        holders = "SELECT id FROM entries WHERE kind = ? AND content LIKE ?"
        index.refresh(db, db.column(holders, (Kind.MISTAKE, f"%{name}%")))
    return found


def unread(session: Session) -> Iterator[str]:
    """The photos of this user's mistakes that no search can find yet."""
    seen = set(session.db.column("SELECT name FROM photo_texts"))
    with_photos = Selection(kind=Kind.MISTAKE).where("e.content LIKE ?", '%"photos":%')
    for entry in search.find(session, with_photos):
        yield from (name for name in entry.content.photos if name not in seen)
        seen.update(entry.content.photos)


def make_searchable(session: Session, names: Iterable[str]) -> None:
    """As far as that goes: without the extra, or for a photo that cannot be read, do nothing."""
    for name in names if recognition.is_installed() else ():
        with suppress(HardwayError):
            text_of(session, name)
