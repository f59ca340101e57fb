"""Files that wait between their preview and their import. Each is its uploader's alone.

On PostgreSQL the next request may reach another server, so a file and its progress are kept in the
database. On SQLite they are not: the file would swell the store for good, and nothing can be
written there while an import runs.
"""

import os
import re
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, ClassVar

from hardway.accounts import Session
from hardway.base.errors import HardwayError, NotFoundError, StorageError
from hardway.base.folders import data_folder, make_folder
from hardway.base.limits import MAX_FILE_BYTES, MEGABYTE
from hardway.exchange.job import Progress
from hardway.storage import Store

_KEEP_SECONDS = 6 * 3600
_TELL_SECONDS = 0.2  # between two reports of progress
_ID = re.compile("[0-9a-f]{32}")
_UNFIT = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')  # for a file name, on some system


@dataclass(frozen=True)
class Kept:
    id: str


@dataclass(frozen=True)
class Status:
    done: int = 0
    total: int | None = None


class Upload(ABC):
    def __init__(self, session: Session, upload_id: str) -> None:
        self.id = upload_id
        self._db = session.db
        self._key = (session.user.id, upload_id)

    @abstractmethod
    def save(self, name: str, blocks: Iterable[bytes]) -> None: ...

    @abstractmethod
    def as_file(self) -> AbstractContextManager[Path]:
        """Under its own name, which its deck and the messages about it take."""

    @abstractmethod
    def discard(self) -> None: ...

    @abstractmethod
    def status(self) -> Status: ...

    @abstractmethod
    def _tell(self, store: Store, status: Status) -> None: ...

    @contextmanager
    def tracking(self, store: Store) -> Iterator[Progress]:
        """Progress for other requests to read meanwhile."""
        quiet_until = 0.0

        def progress(done: int, total: int | None) -> None:
            nonlocal quiet_until
            if time.monotonic() >= quiet_until:
                self._tell(store, Status(done, total))
                quiet_until = time.monotonic() + _TELL_SECONDS

        try:
            yield progress
        finally:
            self._tell(store, Status())


class _OnDisk(Upload):
    _running: ClassVar[dict[tuple[int, str], Status]] = {}

    @property
    def _folder(self) -> Path:
        return _root() / "{}-{}".format(*self._key)

    def save(self, name: str, blocks: Iterable[bytes]) -> None:
        _write(self._folder / name, blocks)

    def as_file(self) -> AbstractContextManager[Path]:
        if not (path := next(self._folder.glob("*"), None)):
            raise _gone()
        return nullcontext(path)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def status(self) -> Status:
        return self._running.get(self._key, Status())

    def _tell(self, store: Store, status: Status) -> None:
        self._running[self._key] = status
        if status == Status():
            self._running.pop(self._key, None)


class _InDatabase(Upload):
    """It opens no transaction, so a large file keeps no other writer waiting."""

    _MINE = "user_id = ? AND id = ?"

    def save(self, name: str, blocks: Iterable[bytes]) -> None:
        db, parts = self._db, 0
        db.execute("INSERT INTO uploads (user_id, id, name) VALUES (?, ?, ?)", (*self._key, name))
        for parts, block in enumerate(blocks, start=1):
            db.execute("INSERT INTO upload_parts VALUES (?, ?, ?)", (self.id, parts, block))
        db.execute(f"UPDATE uploads SET parts = ? WHERE {self._MINE}", (parts, *self._key))

    def as_file(self) -> AbstractContextManager[Path]:
        found = self._db.one(
            f"SELECT name, parts FROM uploads WHERE {self._MINE} AND parts IS NOT NULL", self._key
        )
        if found is None:
            raise _gone()
        return scratch_file(found["name"], map(self._part, range(1, found["parts"] + 1)))

    def _part(self, number: int) -> bytes:
        data: bytes | None = self._db.value(
            "SELECT data FROM upload_parts WHERE upload_id = ? AND number = ?", (self.id, number)
        )
        if data is None:  # discarded meanwhile, and half a file must not be imported
            raise _gone()
        return data

    def discard(self) -> None:
        self._db.execute(f"DELETE FROM uploads WHERE {self._MINE}", self._key)

    def status(self) -> Status:
        found = self._db.one(f"SELECT done, total FROM uploads WHERE {self._MINE}", self._key)
        return Status(*found or ())

    def _tell(self, store: Store, status: Status) -> None:
        # By another connection: the import's own shows nothing until it commits.
        with suppress(StorageError), store.connect() as db:
            sql = f"UPDATE uploads SET done = ?, total = ? WHERE {self._MINE}"
            db.execute(sql, (status.done, status.total, *self._key))


def keep(session: Session, name: str, source: IO[bytes]) -> Kept:
    sweep(session)
    upload, name = find(session, _new_id()), _fit_name(name)
    try:
        upload.save(name, _blocks(source, name))
    except BaseException:
        upload.discard()
        raise
    return Kept(upload.id)


def find(session: Session, upload_id: str) -> Upload:
    """Another user's upload is not found."""
    if not _ID.fullmatch(upload_id):
        raise _gone()
    return (_InDatabase if session.db.dialect == "postgres" else _OnDisk)(session, upload_id)


def received(name: str, source: IO[bytes]) -> AbstractContextManager[Path]:
    """A file that only this request needs."""
    name = _fit_name(name)
    return scratch_file(name, _blocks(source, name))


def sweep(session: Session) -> None:
    """Remove the files that nobody came back for."""
    if session.db.dialect == "postgres":
        session.db.execute(f"DELETE FROM uploads WHERE at < now() - interval '{_KEEP_SECONDS} s'")
    for folder in _root().glob("*"):
        with suppress(OSError):  # another request is removing it
            if folder.stat().st_mtime < time.time() - _KEEP_SECONDS:
                shutil.rmtree(folder)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Among the uploads, where `sweep` finds one that a killed process left."""
    folder = _root() / _new_id()
    try:
        with _writing(folder):
            make_folder(folder)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def scratch_file(name: str, blocks: Iterable[bytes]) -> Iterator[Path]:
    with scratch_folder() as folder:
        _write(path := folder / _fit_name(name), blocks)
        yield path


def _blocks(source: IO[bytes], name: str) -> Iterator[bytes]:
    size = 0
    while block := source.read(MEGABYTE):
        if (size := size + len(block)) > MAX_FILE_BYTES:
            raise HardwayError(
                "{name} is larger than the limit of {limit} MB; split it.",
                name=name,
                limit=MAX_FILE_BYTES // MEGABYTE,
            )
        yield block


def _write(path: Path, blocks: Iterable[bytes]) -> None:
    with _writing(path):
        make_folder(path.parent)
        with path.open("wb") as file:
            file.writelines(blocks)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HardwayError(
            "{path} cannot be written: {reason}.", path=path.name, reason=error.strerror
        ) from None


def _fit_name(name: str) -> str:
    last = Path(_UNFIT.sub(" ", re.split(r"[/\\]", name)[-1]).strip(". ") or "import")
    # Most file systems allow 255 bytes.
    return last.stem.encode()[:180].decode(errors="ignore") + last.suffix[:16]


def _new_id() -> str:
    return os.urandom(16).hex()


def _root() -> Path:
    return Path(data_folder(), "uploads")


def _gone() -> NotFoundError:
    return NotFoundError("That file is no longer waiting to be imported; choose it again.")
