"""Stores that share a data folder keep their automatic backups apart."""

from contextlib import closing

import pytest

from hardway.accounts import Session
from hardway.exchange import backup_files
from hardway.storage import Store, backups, migrate
from hardway.storage.postgres import PostgresDatabase
from hardway.storage.sqlite import SqliteDatabase
from hardway.storage.store import sort_out_backups
from tests.support.samples import add_card

URL = "HARDWAY_DATABASE_URL"


def test_one_stores_backup_neither_suppresses_nor_replaces_anothers(postgres_url, monkeypatch):
    made = []
    for url in ("", postgres_url):
        monkeypatch.setenv(URL, url)
        with Store() as store, store.connect() as db:
            add_card(Session(db))
            assert backups.listed() == []
            backups.after_changes(db)
        [backup] = backups.listed()
        made.append(backup.path)
    assert made[0] != made[1]
    assert all(path.exists() for path in made)


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("postgres://app:changed@127.0.0.1:5432/notes?sslmode=require", True),
        ("postgresql:///notes?host=/run/postgresql&user=app", True),
        ("postgresql://app:secret@localhost/staging", False),
        ("postgresql://app:secret@db.example/notes", False),
        ("postgresql://app:secret@localhost:5433/notes", False),
        ("postgresql://app:secret@localhost/notes?options=-csearch_path%3Dclass", False),
    ],
)
def test_a_store_is_known_by_its_place(monkeypatch, other, is_same):
    monkeypatch.setenv(URL, "postgresql://app:secret@localhost/notes")
    first = backups.folder()
    monkeypatch.setenv(URL, other)
    assert (backups.folder() == first) is is_same


def format_1_backup(db, about):
    """As that format made them: in the top folder, whichever the store."""
    with closing(db):
        migrate.apply_migrations(db, up_to=1)
        db.execute("INSERT INTO audit (at, action, about) VALUES (1, 'Add a book', ?)", (about,))
        return backups.back_up(db, backups.AFTER_CHANGES).name


@pytest.mark.parametrize("beside_sqlite", [True, False])
def test_backups_of_format_1_go_to_the_store_that_made_them(
    postgres_url, monkeypatch, home, beside_sqlite
):
    home.mkdir()
    theirs = []
    if beside_sqlite:
        theirs = [format_1_backup(SqliteDatabase(home / "hardway.sqlite3"), "French")]
    ours = format_1_backup(PostgresDatabase(postgres_url), "Depot")
    monkeypatch.setenv(URL, postgres_url)
    sort_out_backups()
    [old] = [each.path for each in backups.listed() if each.reason == backups.AFTER_CHANGES]
    assert old.name == ours
    backup_files.restore(old)
    monkeypatch.delenv(URL)
    assert [each.path.name for each in backups.listed()] == theirs
