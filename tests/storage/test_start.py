"""A database that Hardway cannot work with is refused at the start, with the remedy."""

import re
import sqlite3
import uuid

import pytest

from hardway.base.errors import StorageError
from hardway.storage import Store


def test_an_old_sqlite_is_refused_before_anything_is_made(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(StorageError, match=r"3\.35 or later.*has 3\.31\.1.*uv tool install"):
        Store()
    assert not home.exists()


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_refused(new_database, monkeypatch, encoding):
    url = new_database(f"TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'")
    monkeypatch.setenv("HARDWAY_DATABASE_URL", url)
    with pytest.raises(StorageError, match=f"is in {encoding}.*createdb.*--encoding UTF8"):
        Store()


@pytest.fixture
def admin(new_database, monkeypatch):
    """A superuser's connection to a database that Hardway is to open as an ordinary role."""
    import psycopg

    url, role = new_database(), f"test_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # as it is from version 15
        admin.execute(f"CREATE ROLE {role}")
        monkeypatch.setenv("HARDWAY_DATABASE_URL", url)
        monkeypatch.setenv("PGOPTIONS", f"-c role={role}")
        yield admin
        admin.execute(f"DROP OWNED BY {role}; DROP ROLE {role}")


@pytest.mark.parametrize("tables_are_anothers", [False, True])
def test_a_schema_that_we_may_not_write_is_refused_and_the_remedy_works(
    admin, monkeypatch, tables_are_anothers
):
    if tables_are_anothers:
        with monkeypatch.context() as as_superuser:
            as_superuser.delenv("PGOPTIONS")
            Store().close()
    with pytest.raises(StorageError, match="may not create tables") as refusal:
        Store()
    admin.execute(re.search("`(.*)`", str(refusal.value))[1])
    if tables_are_anothers:
        with pytest.raises(StorageError, match=f"belong to {admin.info.user}"):
            Store()
    else:
        Store().close()


@pytest.mark.parametrize(
    ("option", "told"),
    [("search_path=absent", "CREATE SCHEMA"), ("default_transaction_read_only=on", "read-only")],
)
def test_a_missing_schema_and_a_replica_are_refused(new_database, monkeypatch, option, told):
    monkeypatch.setenv("HARDWAY_DATABASE_URL", new_database())
    monkeypatch.setenv("PGOPTIONS", f"-c {option}")
    with pytest.raises(StorageError, match=told):
        Store()
