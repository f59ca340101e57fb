"""Putting entries on shelves. Every write to a shelf goes through `put`."""

from __future__ import annotations

import os
import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from hardway.agents import approvals, counters, entry_file, files, memory, shelves
from hardway.agents.entry import PROJECT, Entry
from hardway.agents.index import ShelfIndex
from hardway.agents.shelves import FOLDERS, Project, Shelf, agent_path
from hardway.errors import ConflictError, HardwayError, StorageError
from hardway.home import make_folder


def new_id() -> str:
    """Random, so that two branches never choose the same file."""
    return os.urandom(4).hex()


@contextmanager
def writing(wait_seconds: float = 30) -> Iterator[None]:
    """One writer at a time. SQLite lends its lock, which is portable and dies with the process."""
    folder = agent_path()
    try:
        shelves.prepare()
        files.write(agent_path("writable"), "")  # `os.access` does not see a sandbox
    except OSError as error:
        raise StorageError(
            "The data folder {folder} cannot be written: {reason}.",
            folder=folder,
            reason=error.strerror,
        ) from None
    with closing(sqlite3.connect(agent_path("lock"), wait_seconds, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            raise ConflictError("Another process is writing to the shelves; try again.") from None
        yield


def put(project: Project, shelf: Shelf, entry: Entry, path: str = "", *, vouch: bool = True) -> str:
    """Write an entry, over the file at `path` if it has one, and return where it is.

    With `vouch`, the text is the user's own. A shelf that starts with it is trusted from then on;
    on one that arrived by cloning, only this entry is.
    """
    text = checked_text(entry)
    if shelf.scope == PROJECT:
        shelves.remember(project)
        if vouch and not approvals.is_trusted(shelf) and not shelf.paths():
            approvals.trust(shelf)
    folder = os.path.join(shelf.base, FOLDERS[entry.entry_type])
    target = os.path.join(folder, os.path.basename(path) or file_name(entry))
    files.write(target, text, files.SHARED, durable=True)
    if path and path != target:
        files.remove(path)
    if vouch and not approvals.is_trusted(shelf):
        approvals.confirm(shelf, entry_file.read(target))
    return target


def bootstrap(project: Project, wanted: list[Shelf]) -> None:
    with writing():
        for shelf in wanted:
            if shelf.scope == PROJECT and not shelf.paths():
                trust(project)
            for folder in shelf.folders():
                make_folder(folder)
        save_pages(project)


def trust(project: Project) -> None:
    shelves.prepare()
    shelves.remember(project)
    approvals.trust(project.shelf)


def checked_text(entry: Entry) -> str:
    """The entry's file, without secrets."""
    if not entry.title or not entry.summary:
        raise HardwayError("An entry needs a title and a summary.")
    text = entry_file.render(entry.redacted())
    if len(text.encode(errors="replace")) > entry_file.MAX_BYTES:
        raise HardwayError("The entry is larger than 1 MB; shorten the replies that it quotes.")
    return text


def file_name(entry: Entry) -> str:
    slug = "-".join(re.findall(r"[^\W_]+", entry.redacted().title.lower()))[:48].strip("-")
    encoding = sys.getfilesystemencoding()
    slug = slug.encode(encoding, "ignore").decode(encoding).strip("-")
    suffix = entry.id if re.fullmatch("[0-9a-f]{8}", entry.id) else files.digest(entry.id, 4)
    return f"{slug or 'entry'}-{suffix}.md"


def save_pages(project: Project) -> None:
    with ShelfIndex(project) as index:
        for shelf in project.own_shelves():
            if os.path.isdir(shelf.base):
                counters.compact(shelf)
                memory.page(index, shelf).save()
