"""The files that a Markdown import may read: one folder, vault or zip, and nothing outside it."""

import os
import posixpath
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from hardway.base.charsets import open_file
from hardway.base.folders import data_folder
from hardway.base.limits import MAX_FILE_BYTES
from hardway.exchange.zipped import Zipped, open_zip, spelled

SUFFIXES = (".md", ".markdown")

_NOT_NOTES = ("__MACOSX", "node_modules")


class Vault(ABC):
    """Paths are relative to its root, with forward slashes."""

    top = ""  # the folder that the user chose, which may lie within an Obsidian vault
    single: str | None = None  # the note that the user chose

    @abstractmethod
    def has(self, path: str) -> bool: ...

    @abstractmethod
    def read(self, path: str, limit: int) -> bytes:
        """A longer file is cut just past `limit`."""

    @abstractmethod
    def _paths(self) -> Iterable[str]: ...

    def notes(self) -> list[str]:
        if self.single:
            return [self.single]
        return sorted(p for p in self._paths() if p.startswith(self.top) and is_note(p))

    def find(self, target: str, note: str) -> str | None:
        """A link is relative to its note or to the root, or, in Obsidian, just a file's name."""
        target = target.replace("\\", "/").removeprefix("@/")
        for folder in (posixpath.dirname(note), self.top, ""):
            path = posixpath.normpath(posixpath.join(folder, target.lstrip("/")))
            if not path.startswith("../") and self.has(path):
                return path
        wanted = f"/{_folded(target)}"
        named = self._by_name.get(posixpath.basename(wanted), [])
        return next((path for path in named if f"/{_folded(path)}".endswith(wanted)), None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self._paths(), key=lambda path: (len(path), path)):
            found.setdefault(_folded(posixpath.basename(path)), []).append(path)
        return found


class _Folder(Vault):
    def __init__(self, chosen: Path) -> None:
        chosen = chosen.resolve()
        folder = chosen if chosen.is_dir() else chosen.parent
        # An upload waits in the data folder, and must not reach a vault that happens to hold that.
        around = () if folder.is_relative_to(Path(data_folder()).resolve()) else folder.parents
        vault = next((f for f in (folder, *around) if (f / ".obsidian").is_dir()), None)
        self._root = vault or folder
        # A lone note may sit in the home folder, which is not ours to search.
        self._may_search = bool(vault) or chosen.is_dir()
        self.top = "".join(f"{name}/" for name in folder.relative_to(self._root).parts)
        self.single = None if chosen.is_dir() else self.top + chosen.name

    def has(self, path: str) -> bool:
        try:
            file = (self._root / path).resolve()  # a symbolic link may lead anywhere
            return file.is_relative_to(self._root) and file.is_file()
        except (OSError, ValueError, RuntimeError):
            return False

    def read(self, path: str, limit: int) -> bytes:
        with open_file(self._root / path, MAX_FILE_BYTES) as file:
            return file.read(min(limit, os.fstat(file.fileno()).st_size) + 1)

    def _paths(self) -> Iterator[str]:
        for folder, inner, names in os.walk(self._root) if self._may_search else ():
            inner[:] = filter(_is_shown, inner)
            paths = (Path(folder, name).relative_to(self._root).as_posix() for name in names)
            yield from filter(self.has, paths)


class _Zip(Vault):
    def __init__(self, zipped: Zipped) -> None:
        self._zipped = zipped
        members = {
            spelled(member): name
            for name, member in zipped.members.items()
            if not name.startswith(_NOT_NOTES)
        }
        # Zipping a folder puts its own name in front of every path.
        tops = {path.partition("/")[0] + "/" for path in members}
        top = tops.pop() if len(tops) == 1 else ""
        self._members = {path.removeprefix(top): name for path, name in members.items()}

    def has(self, path: str) -> bool:
        return path in self._members

    def read(self, path: str, limit: int) -> bytes:
        return self._zipped.read(self._members[path], limit)

    def _paths(self) -> Iterable[str]:
        return self._members


@contextmanager
def open_vault(path: Path) -> Iterator[Vault]:
    if path.suffix.lower() == ".zip" and not path.is_dir():
        with open_zip(path) as zipped:
            yield _Zip(zipped)
    else:
        yield _Folder(path)


def is_note(path: str) -> bool:
    return path.lower().endswith(SUFFIXES) and all(map(_is_shown, path.split("/")))


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_NOTES


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
