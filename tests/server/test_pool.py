import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from hardway.accounts import Session, users
from hardway.base.errors import NotFoundError, StorageError
from hardway.base.limits import MAX_CONNECTIONS
from hardway.exchange import uploads
from hardway.storage import ConstraintError, Store, backups, migrate
from hardway.web import lanes
from tests.support.serving import serving

MISTAKE = {"title": "7 x 8", "mistake": "54", "answer": "56"}


@pytest.fixture
def own_database(cluster, monkeypatch):
    monkeypatch.setenv("HARDWAY_DATABASE_URL", cluster.url)
    return cluster


def test_a_restart_of_the_database_costs_only_the_requests_made_meanwhile(own_database, client):
    assert client.post("/api/v1/mistakes", json=MISTAKE).status_code == 201

    own_database.crash()
    refusals = [client.get(path) for path in ("/healthz", "/api/v1/entries", "/")]
    own_database.start()
    assert {(each.status_code, each.headers["Retry-After"]) for each in refusals} == {(503, "2")}
    assert refusals[0].json() == {"status": "unavailable", "database": "postgres"}
    assert len(client.get("/api/v1/entries").json()) == 1

    own_database.crash()  # with idle connections, and no request to notice
    own_database.start()
    assert client.get("/healthz").status_code == 200


def test_a_teams_users_are_not_told_where_its_database_is(own_database):
    with Store() as store, serving(store, team=True) as site:
        own_database.crash()
        refusal = httpx.get(f"{site}/api/v1/books", trust_env=False)
        own_database.start()
    assert (refusal.status_code, "127.0.0.1" in refusal.text) == (503, False)


def test_a_server_is_unwell_once_a_newer_one_has_upgraded_the_store(db, client):
    assert client.head("/healthz").status_code == 200
    db.set_version(db.version() + 1)
    assert client.get("/healthz").status_code == 503


def test_more_writers_than_threads_neither_deadlock_nor_hold_up_readers(db, client):
    def write(n):
        return client.post("/api/v1/mistakes", json=MISTAKE | {"title": f"{n}"}).status_code

    waiting = "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))"
    with ThreadPoolExecutor(MAX_CONNECTIONS + 45) as threads:
        with db.transaction():  # as a long import does
            writers = [threads.submit(write, n) for n in range(MAX_CONNECTIONS + 45)]
            while db.value(waiting) < lanes.WIDTH:
                assert not any(writer.done() for writer in writers)
            assert client.get("/api/v1/entries").json() == []
            assert client.get("/healthz").status_code == 200
        assert {writer.result() for writer in writers} == {201}


def test_a_request_that_gets_no_turn_is_told_to_come_back(monkeypatch, request):
    monkeypatch.setattr(lanes, "WIDTH", 0)
    monkeypatch.setattr(lanes, "PATIENCE_SECONDS", 0.01)
    refusal = request.getfixturevalue("client").get("/api/v1/entries")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "2")


def test_servers_that_start_together_back_up_and_migrate_once(db, tmp_path, monkeypatch):
    later = tmp_path / "9999_later"
    later.mkdir()
    (later / "01.sql").write_text("CREATE TABLE later (n INTEGER);")
    upgraded = [*migrate.migrations(), later]
    monkeypatch.setattr(migrate, "migrations", lambda: upgraded)

    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda _: Store().close(), range(4)))
    assert (db.version(), len(backups.listed())) == (len(upgraded), 1)


def test_a_write_that_postgres_rolled_back_is_never_reported_as_saved(db):
    with (
        pytest.raises(StorageError, match="none of it"),
        db.transaction(),
        suppress(ConstraintError),
    ):
        db.execute("INSERT INTO counters VALUES ('users', 1)")


def test_progress_shows_to_the_uploader_alone_while_the_import_is_uncommitted(database):
    with Store() as store, store.connect() as db, store.connect() as other:
        users.add(Session(db), "Olive")
        stranger = users.add(Session(db), "Bo")
        upload = uploads.find(
            Session(db), uploads.keep(Session(db), "a.csv", io.BytesIO(b"a,b")).id
        )
        with db.transaction(), upload.tracking(store) as progress:
            progress(3, 10)
            assert uploads.find(Session(other), upload.id).status() == uploads.Status(3, 10)
            assert uploads.find(Session(other, stranger.id), upload.id).status() == uploads.Status(
                0, None
            )
        assert upload.status() == uploads.Status(0, None)


def test_forgotten_uploads_leave_the_database(db):
    upload = uploads.find(Session(db), uploads.keep(Session(db), "a.csv", io.BytesIO(b"a,b")).id)
    db.execute("UPDATE uploads SET at = at - interval '7 hours'")
    uploads.sweep(Session(db))
    assert db.value("SELECT count(*) FROM upload_parts") == 0
    with pytest.raises(NotFoundError):
        upload.as_file()
