"""Exporting entries. A file is written as they are read, and takes its name only once whole."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from shutil import copyfileobj
from typing import IO

from hardway.accounts import Session, audit
from hardway.base.errors import HardwayError, NotFoundError, StorageError
from hardway.base.language import Phrase
from hardway.collection import media
from hardway.collection.books import Library
from hardway.collection.search import Selection
from hardway.exchange import omissions
from hardway.exchange.collector import seldom_collecting
from hardway.exchange.formats import TARGETS, Target


@dataclass
class Export:
    """What a format's `write(export, file)` is given. It counts what it writes."""

    session: Session
    selection: Selection
    name: str  # of the file, with its extension
    entries: int = 0
    media: set[str] = field(default_factory=set)  # what belongs in the folder beside the file
    left_out: list[omissions.Omission] = field(default_factory=list)

    @property
    def title(self) -> str:
        return Path(self.name).stem

    @property
    def media_folder(self) -> str:
        return media_folder(Path(self.name)).name

    def media_files(self) -> Iterator[tuple[str, bytes]]:
        for name in sorted(self.media):
            try:
                yield name, media.read(self.session, name)
            except NotFoundError:
                continue  # The text names a file that this store never had.


def file_stem(title: str) -> str:
    """A book's name as one that any file system takes."""
    return re.sub(r'[/\\<>:"|?*]', " ", title)[:60].strip(". ") or "hardway"


def media_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}-media")


def target_of(name: str) -> Target:
    if target := TARGETS.get(Path(name).suffix.lower().lstrip(".")):
        return target
    raise HardwayError(
        "The format follows the file's extension; end {name} with one of {extensions}.",
        name=name,
        extensions=", ".join(f".{extension}" for extension in TARGETS),
    )


@seldom_collecting()
def write(export: Export, file: IO[bytes]) -> None:
    """Everything as it stood at one moment."""
    session, chosen, target = export.session, export.selection, target_of(export.name)
    with session.db.frozen():
        import_module(target.module).write(export, file)
        export.left_out = omissions.among(session, chosen, target.lacks)
    books = [book.id for book in Library(session).scope(chosen.book_ids, chosen.kind)]
    with suppress(StorageError):  # the way out stays open when the store cannot be written
        audit.record_copying(
            session.db, session.user.id, Phrase("Export"), Path(export.name).suffix, books
        )


def to_file(session: Session, selection: Selection, path: Path) -> Export:
    export = Export(session, selection, path.name)
    with replacing(path, private=target_of(path.name) is TARGETS["hardway"]) as file:
        write(export, file)
        for name, data in export.media_files():
            media_folder(path).mkdir(exist_ok=True)
            with replacing(media_folder(path) / name) as copy:
                copy.write(data)
    return export


def zip_with_media(export: Export, written: IO[bytes], file: IO[bytes]) -> None:
    """The written file and its folder of media, as one download."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        written.seek(0)
        with archive.open(export.name, "w", force_zip64=True) as member:
            copyfileobj(written, member)
        for name, data in export.media_files():
            archive.writestr(f"{export.media_folder}/{name}", data, zipfile.ZIP_STORED)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    partial = path.with_name(f".hardway-{os.urandom(6).hex()}.part")
    try:
        partial.touch(mode=0o600 if private else 0o666, exist_ok=False)
        with partial.open("w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise HardwayError(
            "{path} cannot be written: {reason}.", path=str(path), reason=error.strerror
        ) from None
    finally:
        if partial.exists():
            partial.unlink()
