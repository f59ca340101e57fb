"""Format 1 kept the backups of every store in one folder, with nothing to say whose each is."""

import shutil
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from hardway.base.errors import StorageError
from hardway.base.folders import data_folder, make_folder
from hardway.storage import backups
from hardway.storage.database import Database
from hardway.storage.sqlite import DATABASE_FILE, SqliteDatabase


def claim(db: Database) -> None:
    """Move a PostgreSQL store's backups into its own folder, before it is upgraded.

    With no SQLite store beside it, all are its own. Otherwise a backup belongs to the store whose
    audit log begins as its own does, and to both if one store was restored from the other.
    """
    neighbour = Path(data_folder(), DATABASE_FILE)
    ours, theirs = _beginning(db) if db.version() else None, _described(neighbour)[1]
    for backup in backups.listed(backups.top_folder()):
        version, beginning, media = _described(backup.path)
        if version != 1 or (neighbour.exists() and not (ours and beginning == ours)):
            continue
        make_folder(backups.folder() / "media")
        for name in media:
            kept = backups.top_folder() / "media" / Path(name).name
            if kept.is_file() and not (backups.folder() / "media" / kept.name).exists():
                shutil.copy(kept, backups.folder() / "media")
        place = shutil.copy if theirs and beginning == theirs else shutil.move
        place(backup.path, backups.folder() / backup.path.name)
    if not neighbour.exists() and not backups.listed(backups.top_folder()):
        shutil.rmtree(backups.top_folder() / "media", ignore_errors=True)


def _described(path: Path) -> tuple[int, tuple[Any, ...] | None, list[str]]:
    """A file's format, the start of its audit log and its media. Format 0 if it is unreadable."""
    if path.exists():
        with suppress(StorageError), closing(SqliteDatabase(path)) as db:
            return db.version(), _beginning(db), db.column("SELECT name FROM media")
    return 0, None, []


def _beginning(db: Database) -> tuple[Any, ...] | None:
    row = db.one("SELECT at, action, about, book FROM audit ORDER BY id LIMIT 1")
    return tuple(row) if row else None
