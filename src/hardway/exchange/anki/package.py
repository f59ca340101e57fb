"""Finding the collection and the media in a package of any generation, or beside a bare one."""

import json
import shutil
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hardway.base.charsets import open_file
from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_FILE_BYTES, MAX_MEDIA_BYTES, MAX_TEXT_BYTES
from hardway.exchange.anki.wire import Message
from hardway.exchange.zipped import Zipped, damaged, open_zip

# Newest first. Newer packages also hold a placeholder under the oldest name, which says "please update".
COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
SQLITE = b"SQLite format 3\0"

_NEWEST_VERSION = 3

MediaFiles = Mapping[str, Callable[[], bytes]]


class Package(NamedTuple):
    database: Path  # a scratch copy
    media: MediaFiles  # by name in Unicode's composed form


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    with open_file(path, MAX_FILE_BYTES) as file:
        start = file.read(len(SQLITE))
    with TemporaryDirectory(prefix="hardway-") as folder:
        copy = Path(folder, "collection")
        if start == SQLITE:
            yield _bare(path, copy)
        elif start.startswith(b"PK"):
            with open_zip(path) as zipped:
                yield _unpacked(zipped, path.name, copy)
        else:
            raise not_from_anki(path.name)


def not_from_anki(name: str) -> HardwayError:
    return HardwayError(
        "{name} is not an Anki package or collection; export it from Anki again.", name=name
    )


def too_new(name: str) -> HardwayError:
    return HardwayError(
        "{name} is from a newer Anki; export it with “Support older Anki versions” ticked.",
        name=name,
    )


def _bare(path: Path, copy: Path) -> Package:
    """SQLite writes beside any file that it opens, so it never sees the user's own."""
    shutil.copyfile(path, copy)
    log = path.with_name(f"{path.name}-wal")  # holds the latest changes while Anki is open
    if log.is_file():
        shutil.copyfile(log, f"{copy}-wal")
    folder = path.with_suffix(".media")
    files = folder.iterdir() if folder.is_dir() else ()
    own = (file for file in files if file.is_file() and not file.is_symlink())
    return Package(copy, {composed(file.name): partial(_read, file) for file in own})


def _read(path: Path) -> bytes:
    with open_file(path, MAX_FILE_BYTES) as file:
        return file.read(MAX_MEDIA_BYTES + 1)


def _unpacked(zipped: Zipped, name: str, copy: Path) -> Package:
    member = next((each for each in COLLECTIONS if each in zipped.members), None)
    try:
        if "meta" in zipped.members and Message(zipped.read("meta", 1)).number(1) > _NEWEST_VERSION:
            raise too_new(name)
        if member is None:
            raise not_from_anki(name)
        zstd = member == COLLECTIONS[0]
        with copy.open("wb") as file:
            for chunk in zipped.chunks(member, zstd=zstd):
                if not file.tell() and not chunk.startswith(SQLITE):
                    raise damaged(name)
                file.write(chunk)
        index = _media_index(zipped, zstd) if "media" in zipped.members else {}
    except (ValueError, AttributeError, RecursionError):
        raise damaged(name) from None
    media = {
        composed(str(file_name)): partial(zipped.read, number, MAX_MEDIA_BYTES, zstd=zstd)
        for number, file_name in index.items()
        if number in zipped.members
    }
    return Package(copy, media)


def _media_index(zipped: Zipped, zstd: bool) -> dict[str, object]:
    """Media files are members named by number, and this gives each number its name."""
    data = zipped.read("media", MAX_TEXT_BYTES, zstd=zstd)
    if not zstd:
        return dict(json.loads(data or "{}").items())
    entries = enumerate(Message(data).messages(1))
    return {str(each.number(255) if 255 in each else n): each.text(1) for n, each in entries}


def composed(name: str) -> str:
    """macOS keeps é as two characters in file names, and notes hold it as one."""
    return unicodedata.normalize("NFC", name)
