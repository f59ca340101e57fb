"""Backing up to a file of the user's choice, and restoring from any kind of copy."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from hardway.accounts import LOCAL_USER, Session, access, audit
from hardway.accounts.grants import Change
from hardway.app.upkeep import restore as staging
from hardway.base.charsets import open_file
from hardway.base.errors import DamagedError, HardwayError, NotFoundError, StorageError
from hardway.base.language import Phrase, Translator
from hardway.base.limits import MAX_BACKUP_BYTES
from hardway.collection.search import Selection
from hardway.exchange import archive, uploads
from hardway.exchange.exports import Export, replacing
from hardway.exchange.zipped import member_names
from hardway.storage import Database, Store, backups
from hardway.storage.sqlite import DATABASE_FILE, SqliteDatabase
from hardway.storage.store import sort_out_backups


@dataclass(frozen=True)
class Written:
    file: str
    entries: int


@dataclass(frozen=True)
class AccessChange(Change):
    text: str  # the same as a sentence


@dataclass(frozen=True)
class Restored:
    entries: int
    replaced: str  # the file in which the data from before the restore is kept
    missing_media: int  # files that the copy names, and of which no intact one was found
    access: list[AccessChange]  # the accounts and access that it changed, or left withdrawn


def back_up(session: Session, path: Path) -> Written:
    """Write an archive, whatever the file is called."""
    if path.exists() and not _is_replaceable(path):
        raise HardwayError(
            "{name} is not a backup, so it was left as it is; choose another name.", name=path.name
        )
    export = Export(session, Selection(), path.name)
    with replacing(path, private=True) as file, session.db.frozen():
        archive.write(export, file)
    with suppress(StorageError):  # a damaged store is when a backup matters most
        audit.record_copying(session.db, session.user.id, Phrase("Make a backup"), path.name)
    return Written(str(path), export.entries)


def _is_replaceable(path: Path) -> bool:
    """An earlier archive, or an empty file such as `mktemp` makes. A database's log can be empty."""
    if not path.is_file() or path.name.startswith(DATABASE_FILE):
        return False
    return not path.stat().st_size or archive.MANIFEST in member_names(path)


def restore(path: Path, user_id: int = LOCAL_USER, words: Translator | None = None) -> Restored:
    """From an archive, a copied database file, or an automatic backup, whose name is enough."""
    sort_out_backups()
    if not path.exists() and (backups.folder() / path).exists():
        path = backups.folder() / path
    with _staged(path) as (staged, missing_media):
        entries = staged.value("SELECT count(*) FROM collection_entries WHERE trashed_at IS NULL")
        replaced, changes = staging.restore(staged)
    with Store() as store, store.connect() as db, Session(db):  # for its follow-ups
        audit.record_copying(db, user_id, Phrase("Restore a backup"), path.name)
    told = [AccessChange(**vars(each), text=each.told(words or Translator())) for each in changes]
    return Restored(entries, str(replaced), missing_media, told)


def restore_kept(session: Session, name: str) -> Restored:
    """A request may name only the backups in the data folder."""
    access.require_operator(session)
    for backup in backups.listed():
        if backup.path.name == name:
            return _restore_for(session, backup.path)
    raise NotFoundError("That backup is no longer there.")


def restore_upload(session: Session, name: str, file: IO[bytes]) -> Restored:
    access.require_operator(session)
    with uploads.received(name, file) as path:
        return _restore_for(session, path)


def _restore_for(session: Session, path: Path) -> Restored:
    restored = restore(path, session.user.id, session.words)
    return replace(restored, replaced=Path(restored.replaced).name)


@contextmanager
def _staged(path: Path) -> Iterator[tuple[Database, int]]:
    """The checked copy, and how many of its media files are lost."""
    with open_file(path, MAX_BACKUP_BYTES) as file:
        start = file.read(16)
    if start.startswith(b"PK"):
        with archive.opened(path) as copy, staging.checked(copy, path.name) as staged:
            yield staged, 0
            copy.restore_shelf()
    elif start == b"SQLite format 3\0":
        with closing(_sound_database(path)) as db:
            salvaged = staging.Salvaged(db, beside=path.parent)
            with staging.checked(salvaged, path.name) as staged:
                yield staged, len(salvaged.lost)
    else:
        raise HardwayError("{name} is not a Hardway backup or archive.", name=path.name)


def _sound_database(path: Path) -> SqliteDatabase:
    try:
        with closing(SqliteDatabase(path)) as db:
            # SQLite fills a last page that was cut short with zeros, and may not notice.
            whole = path.stat().st_size % db.value("PRAGMA page_size") == 0
            sound = whole and db.value("PRAGMA quick_check") == "ok" and db.version()
    except DamagedError:
        sound = False
    if not sound:
        raise HardwayError("{name} is damaged, so nothing was replaced.", name=path.name)
    return SqliteDatabase(path)
