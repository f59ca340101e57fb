"""The local index of everything that one project's agent may be told. Safe to delete.

The files are the truth. Opening the index looks at every file's size and times, so that an edit
in place is seen, and reads only the files that changed. It never waits for a lock: when it is busy
or cannot be written, a copy in memory is brought up to date instead.
"""

from __future__ import annotations

import json
import os
import sqlite3
import time

from hardway.agents import approvals, files
from hardway.agents.record import Record
from hardway.agents.shelves import entry_names
from hardway.base.folders import make_folder
from hardway.matching import ranker, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any, Self

    from hardway.agents.indexer import Stamps
    from hardway.agents.shelves import Project, Shelf

_VERSION = 3_000_000 + 1000 * ranker.VERSION + tokens.VERSION
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE file (
    key INTEGER PRIMARY KEY, path TEXT UNIQUE, shelf TEXT, stamp INTEGER, problem TEXT,
    hash TEXT, id TEXT, entry_type TEXT, title TEXT, summary TEXT, advice TEXT, archived_at TEXT,
    priority REAL, retired TEXT, guards TEXT, length REAL,
    trusted INTEGER NOT NULL DEFAULT 0, live INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX file_by_id ON file (id);
CREATE TABLE document (key INTEGER PRIMARY KEY, weights TEXT);
-- Only live files have postings: not broken, retired, untrusted or a second copy.
CREATE TABLE posting (
    term TEXT, key INTEGER, weight REAL, length REAL, PRIMARY KEY (term, key)
) WITHOUT ROWID;
CREATE TABLE overview (json TEXT);
INSERT INTO overview VALUES ('{{}}');
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_COLUMNS = (
    "key, path, id, entry_type, title, summary, advice, archived_at, priority, retired, trusted"
)


class Row(Record):
    """What the index knows of one entry's file."""

    key: int
    path: str
    shelf: Shelf
    id: str
    entry_type: str
    title: str
    summary: str
    advice: str  # lines
    archived_at: str
    priority: float
    retired: str
    trusted: bool


class Overview(Record):
    signature: str = ""  # of the files that were indexed; empty while the work is unfinished
    count: int = 0
    average_length: float = 0
    broken: Sequence[tuple[str, str]] = ()  # path, reason
    untrusted: int = 0
    guards: Sequence[tuple[str, str]] = ()  # shelf's folder, hash: of entries that may be injected


class ShelfIndex:
    """Use in a `with` block. Indexing stops after `seconds`, and resumes at the next opening."""

    def __init__(self, project: Project, seconds: float = float("inf")) -> None:
        self.project = project
        self.shelves = {shelf.base: shelf for shelf in project.shelves()}
        self._deadline = time.monotonic() + seconds
        stamps = {f: _scan(f) for shelf in self.shelves.values() for f in shelf.folders()}
        if not any(names for names, _ in stamps.values()):
            self._open(":memory:", stamps)
            return
        try:
            self._open_file(stamps)
        except (OSError, sqlite3.OperationalError):
            self._open(":memory:", stamps, copy_of=project.index_path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._db.close()
        if kind is sqlite3.DatabaseError:  # damage that only a search reached
            files.remove(self.project.index_path)

    def rank(
        self, query: ranker.Query, limit: int, boosts: Mapping[int, float] | None = None
    ) -> list[ranker.Match]:
        """Matches among the live entries, keyed as `Row.key`."""
        corpus = ranker.Corpus(self.overview.count, self.overview.average_length)
        select = "SELECT key, weight, length FROM posting WHERE term = ?"
        postings = {term: self._db.execute(select, (term,)).fetchall() for term in query.terms}
        return ranker.rank(query, postings, corpus, limit, boosts)

    def row(self, key: int) -> Row:
        return self._rows("key = ?", key)[0]

    def copies(self, entry_id: str) -> list[Row]:
        """The files with this id, the live one first."""
        return self._rows("id = ? ORDER BY live DESC, path", entry_id)

    def rows(self, shelf: Shelf) -> list[Row]:
        return self._rows("shelf = ? AND problem IS NULL ORDER BY path", shelf.base)

    def guarded(self, shelf: Shelf) -> list[Row]:
        return self._rows("shelf = ? AND guards != '' AND retired = '' ORDER BY path", shelf.base)

    def injectable(self, shelf: Shelf) -> list[Row]:
        """A shelf's entries that are trusted and not retired, second copies included."""
        return [row for row in self.rows(shelf) if row.trusted and not row.retired]

    def document(self, key: int) -> ranker.Document:
        select = "SELECT weights, length FROM document JOIN file USING (key) WHERE key = ?"
        weights, length = self._db.execute(select, (key,)).fetchone()
        return ranker.Document(json.loads(weights), length)

    def _rows(self, where: str, value: object) -> list[Row]:
        names = _COLUMNS.split(", ")
        found = self._db.execute(f"SELECT shelf, {_COLUMNS} FROM file WHERE {where}", (value,))
        return [
            Row(shelf=self.shelves[base], **dict(zip(names, values, strict=True)))
            for base, *values in found
        ]

    def _open_file(self, stamps: Stamps) -> None:
        path = self.project.index_path
        make_folder(os.path.dirname(path))
        try:
            self._open(path, stamps)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:  # damaged, or made by another version
            files.remove(path)
            self._open(path, stamps)

    def _open(self, path: str, stamps: Stamps, copy_of: str = "") -> None:
        self._db = db = _connect(path)
        try:
            if copy_of:
                _copy(copy_of, db)
            if (version := _version(db)) == 0:
                db.executescript(_SCHEMA)
            elif version != _VERSION:
                raise sqlite3.DatabaseError("The index is from another version.")
            signature = _signature(stamps, self.shelves.values())
            if self._begin_reading().signature != signature:
                from hardway.agents.indexer import refresh

                db.execute("COMMIT")
                refresh(db, self.project, stamps, signature, self._deadline)
                self._begin_reading()
        except BaseException:
            db.close()
            raise

    def _begin_reading(self) -> Overview:
        """From here on the index cannot change under us."""
        self._db.execute("BEGIN")
        (text,) = self._db.execute("SELECT json FROM overview").fetchone()
        self.overview = Overview(**json.loads(text))
        return self.overview


def _connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=0, isolation_level=None)


def _version(db: sqlite3.Connection) -> Any:
    return db.execute("PRAGMA user_version").fetchone()[0]


def _copy(path: str, target: sqlite3.Connection) -> None:
    """Start from the stored index if it can be read, and otherwise from nothing."""
    if not os.path.isfile(path):
        return
    try:
        source = _connect(path)
    except sqlite3.Error:
        return
    try:
        source.execute("BEGIN")  # holds the read lock, or `backup` would wait for it
        if _version(source) == _VERSION:
            source.backup(target)
    except sqlite3.Error:
        return
    finally:
        source.close()


def _scan(folder: str) -> tuple[list[str], list[int]]:
    """The hook's hot loop: 2 µs a file, by asking relative to the open folder."""
    names = entry_names(folder)
    handle = os.open(folder, os.O_RDONLY) if names and os.name == "posix" else None
    prefix = os.path.join(folder, "") if handle is None else ""
    stamps = []
    try:
        for name in names:
            try:
                status = os.lstat(prefix + name, dir_fd=handle)
                stamps.append(hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size)))
            except OSError:
                stamps.append(1)
    finally:
        if handle is not None:
            os.close(handle)
    return names, stamps


def _signature(stamps: Stamps, shelves: Iterable[Shelf]) -> str:
    parts = [
        f"{f} {hash(tuple(numbers))} {'/'.join(names)}" for f, (names, numbers) in stamps.items()
    ]
    for shelf in shelves:
        parts += ["trusted"] if approvals.is_trusted(shelf) else sorted(approvals.confirmed(shelf))
    return files.digest("\n".join(parts), 16)
