"""Backing up to a file of the user's choice, and restoring from any kind of copy."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from hardway.accounts import LOCAL_USER, Session, audit
from hardway.accounts.grants import Change
from hardway.app.upkeep import restore as staging
from hardway.app.upkeep.salvage import Salvaged
from hardway.base.charsets import open_file
from hardway.base.errors import DamagedError, HardwayError, StorageError
from hardway.base.language import Phrase
from hardway.base.limits import MAX_BACKUP_BYTES
from hardway.collection.search import Selection
from hardway.exchange import archive
from hardway.exchange.exports import Export, replacing
from hardway.exchange.zipped import member_names
from hardway.storage import Database, Store
from hardway.storage.sqlite import DATABASE_FILE, SqliteDatabase


@dataclass(frozen=True)
class Restored:
    entries: int
    replaced: Path  # where the data from before the restore is kept
    missing_media: int  # files that the copy names, and of which no intact one was found
    access: list[Change]  # the accounts and access that it changed, or left withdrawn


def back_up(session: Session, path: Path) -> int:
    """Write an archive, whatever the file is called, and return how many entries it holds."""
    if path.exists() and not _is_replaceable(path):
        raise HardwayError(
            "{name} is not a backup, so it was left as it is; choose another name.", name=path.name
        )
    export = Export(session, Selection(), path.name)
    with replacing(path, private=True) as file, session.db.frozen():
        archive.write(export, file)
    with suppress(StorageError):  # a damaged store is when a backup matters most
        audit.record_copying(session.db, session.user.id, Phrase("Make a backup"), path.name)
    return export.entries


def _is_replaceable(path: Path) -> bool:
    """An earlier archive, or an empty file such as `mktemp` makes. A database's log can be empty."""
    if not path.is_file() or path.name.startswith(DATABASE_FILE):
        return False
    return not path.stat().st_size or archive.MANIFEST in member_names(path)


def restore(path: Path, user_id: int = LOCAL_USER) -> Restored:
    """From an archive, an automatic backup or a copied database file."""
    restored = _restore(path)
    with Store() as store, store.connect() as db, Session(db):  # for its follow-ups
        audit.record_copying(db, user_id, Phrase("Restore a backup"), path.name)
    return restored


def _restore(path: Path) -> Restored:
    with open_file(path, MAX_BACKUP_BYTES) as file:
        start = file.read(16)
    if start.startswith(b"PK"):
        with archive.opened(path) as copy, staging.checked(copy, path.name) as staged:
            restored = _put_in_place(staged)
            copy.restore_shelf()
            return restored
    if start != b"SQLite format 3\0":
        raise HardwayError("{name} is not a Hardway backup or archive.", name=path.name)
    with closing(_sound_database(path)) as db:
        salvaged = Salvaged(db, beside=path.parent)
        with staging.checked(salvaged, path.name) as staged:
            return _put_in_place(staged, missing_media=len(salvaged.lost))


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


def _put_in_place(staged: Database, missing_media: int = 0) -> Restored:
    entries = staged.value("SELECT count(*) FROM collection_entries WHERE trashed_at IS NULL")
    replaced, access = staging.restore(staged)
    return Restored(entries, replaced, missing_media, access)
