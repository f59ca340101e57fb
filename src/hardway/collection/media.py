"""Images and sounds, stored once each under the hash of their content."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from hardway.accounts import Session
from hardway.base.errors import HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.base.limits import MAX_MEDIA_BYTES
from hardway.collection import media_access
from hardway.storage import Database

# Extension: content type, and how the file starts. The name that a file came with is not trusted.
_FORMATS = {
    "jpg": ("image/jpeg", rb"\xff\xd8\xff"),
    "png": ("image/png", rb"\x89PNG"),
    "gif": ("image/gif", rb"GIF8[79]a"),
    "webp": ("image/webp", rb"RIFF....WEBP"),
    "avif": ("image/avif", rb"....ftypavi[fs]"),
    "bmp": ("image/bmp", rb"BM....\0\0\0\0"),
    "svg": ("image/svg+xml", rb"(?:\xef\xbb\xbf)?\s*(?:<[?!].*?)?<svg[\s>]"),
    "wav": ("audio/wav", rb"RIFF....WAVE"),
    "ogg": ("audio/ogg", rb"OggS"),
    "flac": ("audio/flac", rb"fLaC"),
    "m4a": ("audio/mp4", rb"....ftyp(?:M4A |mp4[12]|iso[m2-6]|dash|3gp)"),
    "webm": ("audio/webm", rb"\x1a\x45\xdf\xa3"),
    "mp3": ("audio/mpeg", rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"),
}

_HEIC = re.compile(rb"....ftyp(?:hei[cmsx]|hev[cmsx]|m[is]f1)", re.DOTALL)  # never stored as such
_FROM_CAMERAS = ("image/jpeg", "image/png", "image/webp", "image/avif")


def add(session: Session, data: bytes, *, undoable: bool = True) -> str:
    """Store a file as it is, and return its name."""
    name = name_of(data)
    with session.write(Phrase("Add media"), undoable=undoable) as operation:
        if not session.db.value("SELECT 1 FROM media WHERE name = ?", (name,)):
            row = {"name": name, "added_by": session.user.id, "added_at": operation.at}
            operation.insert("media", [row | {"data": data}])
        media_access.hold(operation, name)
    return name


def add_upload(session: Session, data: bytes, *, undoable: bool = True) -> str:
    """Store a user's own file. A photo is first turned upright and loses its location."""
    is_heic = _HEIC.match(data) and len(data) <= MAX_MEDIA_BYTES
    if is_heic or content_type(name_of(data)) in _FROM_CAMERAS:
        from hardway.collection.photos.files import prepared

        data = prepared(data)
    return add(session, data, undoable=undoable)


def name_of(data: bytes) -> str:
    if len(data) > MAX_MEDIA_BYTES:
        raise HardwayError(
            "An image or sound can be {limit} MB at most.", limit=MAX_MEDIA_BYTES >> 20
        )
    for extension, (_, start) in _FORMATS.items():
        if re.match(start, data[:2048], re.DOTALL):
            return f"{_digest(data)}.{extension}"
    raise HardwayError("That file is not an image or a sound; try JPEG, PNG, WebP, MP3 or WAV.")


def content_type(name: str) -> str:
    return _FORMATS[name.rpartition(".")[2]][0]


def read(session: Session, name: str) -> bytes:
    _require(session, name)
    return bytes(session.db.value("SELECT data FROM media WHERE name = ?", (name,)))


def require_images(session: Session, names: Iterable[str]) -> None:
    for name in names:
        _require(session, name)
        if not content_type(name).startswith("image/"):
            raise HardwayError("A photo must be an image, not a sound.")


def count(session: Session) -> int:
    return media_access.count(session)


def is_intact(name: str, data: object) -> bool:
    digest, _, extension = name.partition(".")
    return isinstance(data, bytes) and digest == _digest(data) and extension in _FORMATS


def damaged(db: Database) -> Iterator[str]:
    """The files whose content no longer fits their name."""
    for name in db.column("SELECT name FROM media"):
        if not is_intact(name, db.value("SELECT data FROM media WHERE name = ?", (name,))):
            yield name


def _require(session: Session, name: str) -> None:
    if not media_access.can_open(session, name):
        raise NotFoundError("No media file is named {name}.", name=name)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
