import shutil
import sqlite3
from contextlib import closing

import pytest

from hardway.accounts import local_session
from hardway.base.errors import StorageError
from hardway.storage import Store, migrate
from tests.support.samples import log


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """Stands in for a later release."""

    def add(script):
        later = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        folder = later / f"{len(migrate.migrations()) + 1:04}_later"
        folder.mkdir()
        (folder / "01_change.sql").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", later)

    return add


def test_a_migration_runs_once_after_a_backup(database, add_migration, home):
    with local_session() as session:
        log(session)
        old_version = session.db.version()
    add_migration("CREATE TABLE later (n INTEGER);\nINSERT INTO later VALUES (1);")
    for _ in range(2):
        with local_session() as session:
            assert session.db.column("SELECT n FROM later") == [1]
    [backup] = (home / "backups").rglob("*before-format*")
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (old_version,)
        assert copy.execute("SELECT typed FROM events").fetchall() == [("4/10",)]


def test_a_failed_migration_changes_nothing(session, add_migration):
    log(session)
    version = session.db.version()
    add_migration("DELETE FROM events;\nSELECT * FROM no_such_table;")
    with pytest.raises(StorageError, match="no_such_table"):
        Store()
    assert session.db.version() == version
    assert session.db.value("SELECT count(*) FROM events") == 1


def test_a_newer_store_is_refused(session):
    session.db.set_version(999)
    with pytest.raises(StorageError, match="newer Hardway"):
        Store()
    assert session.db.version() == 999


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 999", "newer Hardway"),
        ("PRAGMA application_id = 7", "another program"),
    ],
)
def test_a_refused_file_is_untouched(hardway, home, change, message):
    Store().close()
    path = home / "hardway.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.execute(change)
    before = path.read_bytes()
    assert message in hardway("book", "add", "Spanish", code=1).stderr
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_gets_a_sentence(hardway, home):
    home.mkdir()
    (home / "hardway.sqlite3").write_text("a shopping list\n" * 100)
    assert "is not a database" in hardway("stats", code=1).stderr


def test_a_database_url_of_another_kind_gets_a_sentence(monkeypatch):
    monkeypatch.setenv("HARDWAY_DATABASE_URL", "sqlite:///elsewhere")
    with pytest.raises(StorageError, match="must start with postgresql://"):
        Store()
