"""Finds MistakebookSkill stores in a folder or an archive. Nothing is unpacked to disk."""

import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES
from hardway.exchange.zipped import spelled

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
CATALOG = "state/catalog.json"
_MEMBER = re.compile(r"(?:(.*)/)?((?:failures|notes|memory)/[^./][^/]*\.md|state/catalog\.json)")
_PAGES = ("memory/PROJECT_MEMORY.md", "memory/GLOBAL_MEMORY.md")
_HOST_FOLDERS = (".claude", ".codex", ".vscode", ".mistakebook")
_DEPTH = 5
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)

Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # name, size, opener


@dataclass
class Store:
    name: str
    files: dict[str, bytes] = field(default_factory=dict)  # by path within the store

    @property
    def is_global(self) -> bool:
        if any(page in self.files for page in _PAGES):
            return _PAGES[1] in self.files
        return Path(self.name).parent in (Path.home() / each for each in ("", *_HOST_FOLDERS))


def recognises(path: Path) -> bool:
    """Whether `path` is a store, a folder that holds one, or an archive of them."""
    try:
        return any(name.endswith((CATALOG, *_PAGES)) for name, _, _ in _members(path))
    except (HardwayError, OSError):
        return False


def stores_in(path: Path) -> list[Store]:
    stores: dict[str, Store] = {}
    total = 0
    for name, size, opener in _members(path):
        if not (match := _MEMBER.fullmatch(name)):
            continue
        if (total := total + size) > MAX_TEXT_BYTES:
            raise HardwayError("The stores in {path} hold over 256 MB of text.", path=path)
        store = stores.setdefault(match[1] or "", Store(match[1] or ""))
        store.files[match[2]] = _read(path, opener)
    found = [s for _, s in sorted(stores.items()) if s.files.keys() & {CATALOG, *_PAGES}]
    if not found:
        raise HardwayError("{path} holds no MistakebookSkill store.", path=path)
    return found


def _read(path: Path, opener: Callable[[], IO[bytes] | None]) -> bytes:
    try:
        if (file := opener()) is None:
            return b""
        with file:
            return file.read(MAX_TEXT_BYTES)
    except _DAMAGE:
        raise _damaged(path) from None


def _members(path: Path) -> Iterator[Member]:
    path.stat()
    try:
        if path.is_dir():
            yield from _in_folder(path.resolve())
        elif path.name.lower().endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                for info in archive.infolist():
                    yield spelled(info), info.file_size, partial(archive.open, info)
        elif path.name.lower().endswith(ARCHIVES):
            yield from _in_tar(path)
    except _DAMAGE:
        raise _damaged(path) from None


def _in_tar(path: Path) -> Iterator[Member]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.offset + member.size > MAX_UNPACKED_BYTES:
                raise HardwayError("{path} is too large once unpacked.", path=path)
            if member.isfile():
                yield member.name, member.size, partial(archive.extractfile, member)


def _in_folder(top: Path) -> Iterator[Member]:
    """A folder with a store of its own is not searched further: a home holds other projects."""
    for folder, children, names in os.walk(top):
        here = Path(folder)
        own = [here / ".mistakebook", *(here / host / "mistakebook" for host in _HOST_FOLDERS)]
        if any(store.is_dir() for store in own):
            children[:] = [name for name in children if name in _HOST_FOLDERS]
        children[:] = [
            name
            for name in sorted(children)
            if name in _HOST_FOLDERS or not (name.startswith(".") or name == "node_modules")
        ]
        if len(here.relative_to(top).parts) >= _DEPTH:
            children.clear()
        for file in (
            here / name for name in names if here.name in ("failures", "notes", "memory", "state")
        ):
            if file.is_file() and not file.is_symlink():
                name = os.fsencode(file.as_posix()).decode(errors="replace")
                yield name, file.stat().st_size, partial(_open, file)


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _damaged(path: Path) -> HardwayError:
    return HardwayError("{path} is damaged, encrypted or not an archive.", path=path)
