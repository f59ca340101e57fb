"""Brings the index into line with the files. The hook imports this only after a change."""

from __future__ import annotations

import json
import os
import time

from hardway.agents import approvals, entry_file, quotes
from hardway.agents.entry import one_line
from hardway.agents.redaction import redact
from hardway.base.errors import HardwayError
from hardway.matching.ranker import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from hardway.agents.shelves import Project, Shelf

    Stamps = dict[str, tuple[list[str], list[int]]]
    """For each folder, its files' names and a number for each that changes when the file does."""

_SECOND = 1_000_000_000
_TICK = _SECOND // 50


def refresh(
    db: Connection, project: Project, stamps: Stamps, signature: str, deadline: float
) -> None:
    shelves = project.shelves()
    db.execute("PRAGMA cache_size = -65536")  # a spill would lock readers out until the end
    db.execute("BEGIN IMMEDIATE")
    complete = _read_changed_files(db, shelves, stamps, deadline)
    overview = _choose_live(db, shelves) | {"signature": signature if complete else ""}
    db.execute("UPDATE overview SET json = ?", (json.dumps(overview),))
    db.execute("COMMIT")


def _read_changed_files(
    db: Connection, shelves: list[Shelf], stamps: Stamps, deadline: float
) -> bool:
    present = {
        _storable(folder + os.sep + name): (shelf, stamp)
        for shelf in shelves
        for folder in shelf.folders()
        for name, stamp in zip(*stamps.get(folder, ((), ())), strict=True)
    }
    for key, path, stamp in db.execute("SELECT key, path, stamp FROM file").fetchall():
        if path in present and present[path][1] == stamp:
            del present[path]
        else:
            _unpost(db, key)
            db.execute("DELETE FROM document WHERE key = ?", (key,))
            db.execute("DELETE FROM file WHERE key = ?", (key,))
    complete = True
    for path, (shelf, stamp) in sorted(present.items()):
        if time.monotonic() > deadline:
            return False
        settled = _is_settled(path)
        complete &= settled
        _add(db, path, shelf, stamp if settled else 0)
    return complete


def _is_settled(path: str) -> bool:
    """A file written within the file clock's last tick could change again and keep its times."""
    try:
        written = os.lstat(path).st_mtime_ns
    except OSError:
        return True
    return abs(time.time_ns() - written) > (_TICK if written % _SECOND else 2 * _SECOND)


def _add(db: Connection, path: str, shelf: Shelf, stamp: int) -> None:
    try:
        written = entry_file.read(path)
    except HardwayError as error:
        insert = "INSERT INTO file (path, shelf, stamp, problem) VALUES (?, ?, ?, ?)"
        db.execute(insert, (path, shelf.base, stamp, _storable(redact(str(error)))))
        return
    entry = quotes.added_to(written, shelf).redacted()  # a hand edit may have put a secret there
    document = describe(entry.searchable())
    values = {
        "path": path,
        "shelf": shelf.base,
        "stamp": stamp,
        "hash": approvals.entry_hash(written),
        "id": _storable(entry.id),
        "entry_type": entry.entry_type,
        "title": entry.title,
        "summary": one_line(entry.summary, 500),
        "advice": "\n".join(one_line(line, 500) for line in entry.advice[:8]),
        "archived_at": _storable(entry.archived_at),
        "priority": float(entry.memory_priority),
        "retired": _storable(entry.retired),
        "guards": " ".join(guard.hash(entry.id) for guard in entry.guards),
        "length": document.length,
    }
    insert = f"INSERT INTO file ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    key = db.execute(insert, list(values.values())).lastrowid
    db.execute("INSERT INTO document VALUES (?, ?)", (key, json.dumps(document.weights)))


def _storable(text: str) -> str:
    """SQLite refuses the half surrogate pairs that a file's name or front matter can hold."""
    return text.encode(errors="replace").decode()


def _choose_live(db: Connection, shelves: list[Shelf]) -> dict[str, object]:
    """Give postings to the first usable copy of each entry, and to no other file."""
    lengths: dict[str, float] = {}
    guards, untrusted = [], 0
    select = """
        SELECT key, id, hash, retired, guards, length, trusted, live FROM file
        WHERE shelf = ? AND problem IS NULL ORDER BY path
    """
    for shelf in shelves:
        confirmed = None if approvals.is_trusted(shelf) else approvals.confirmed(shelf)
        for row in db.execute(select, (shelf.base,)).fetchall():
            key, entry_id, entry_hash, retired, hashes, length, was_trusted, was_live = row
            trusted = confirmed is None or entry_hash in confirmed
            untrusted += not trusted
            if trusted != was_trusted:
                db.execute("UPDATE file SET trusted = ? WHERE key = ?", (trusted, key))
            live = trusted and not retired and entry_id not in lengths
            if live:
                lengths[entry_id] = length
                guards += [(shelf.base, each) for each in hashes.split()]
            if live and not was_live:
                _post(db, key, length)
            elif was_live and not live:
                _unpost(db, key)
    broken = db.execute("SELECT path, problem FROM file WHERE problem NOT NULL ORDER BY path")
    return {
        "count": len(lengths),
        "average_length": sum(lengths.values()) / max(len(lengths), 1),
        "broken": broken.fetchall(),
        "untrusted": untrusted,
        "guards": guards,
    }


def _weights(db: Connection, key: int) -> dict[str, float]:
    row = db.execute("SELECT weights FROM document WHERE key = ?", (key,)).fetchone()
    return dict(json.loads(row[0])) if row else {}


def _post(db: Connection, key: int, length: float) -> None:
    rows = [(term, key, weight, length) for term, weight in _weights(db, key).items()]
    db.executemany("INSERT INTO posting VALUES (?, ?, ?, ?)", rows)
    db.execute("UPDATE file SET live = 1 WHERE key = ?", (key,))


def _unpost(db: Connection, key: int) -> None:
    rows = [(term, key) for term in _weights(db, key)]
    db.executemany("DELETE FROM posting WHERE term = ? AND key = ?", rows)
    db.execute("UPDATE file SET live = 0 WHERE key = ?", (key,))
