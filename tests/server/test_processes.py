"""Real server processes on one PostgreSQL."""

import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from hardway.base.limits import MEGABYTE

MISTAKE = {"title": "my private title", "mistake": "54", "answer": "56"}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_import_moves_between_servers_and_stays_its_uploaders(spawn, visit):
    servers = [spawn(), spawn()]
    here, there = (visit(server, "Ada") for server in servers)
    other = visit(servers[1], "Bo")
    table = "".join(f"word {n},{'x' * (MEGABYTE // 40)}\n" for n in range(50))  # two parts

    upload = here.post("/api/v1/imports", files={"file": ("words.csv", table)}).json()["id"]
    address = f"/api/v1/imports/{upload}"
    assert other.post(f"{address}/preview", json={}).status_code == 404
    other.delete(address)

    preview = there.post(f"{address}/preview", json={}).json()
    assert (preview["added"], preview["layout"]["rows"][0][0]) == (50, "word 0")
    assert here.post(address, json={}).json()["books"] == ["words"]
    assert there.post(address, json={}).status_code == 404
    for server in servers:
        assert not [path for path in server.home.rglob("*") if path.is_file()]


def test_a_server_logs_no_secret_and_finishes_its_requests_when_told_to_stop(spawn, visit, db):
    server = spawn()
    ada = visit(server, "Ada")
    assert ada.get("/healthz").status_code == 200
    ada.get("/api/v1/entries/7?note=private")
    ada.get("/private")

    def is_refusing():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) != 0

    with ThreadPoolExecutor() as threads:
        with db.transaction():  # keeps the request waiting
            saving = threads.submit(ada.post, "/api/v1/mistakes", json=MISTAKE)
            blocked = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))"
            wait_until(lambda: db.value(blocked))
            server.process.send_signal(signal.SIGTERM)
            wait_until(is_refusing)
        saved = saving.result()
    assert saved.status_code == 201
    assert server.process.wait(timeout=60) == 0

    log = server.log.read_text()
    started, *requests, stopped = map(json.loads, log.splitlines())
    assert (started["event"], stopped["event"]) == ("started", "stopped")
    assert [(r["method"], r["route"], r["status"], r["user_id"]) for r in requests] == [
        ("GET", "/api/v1/entries/{entry_id}", 404, 2),
        ("GET", None, 404, 2),
        ("POST", "/api/v1/mistakes", 201, 2),
    ]
    assert requests[-1]["request_id"] == saved.headers["X-Request-Id"]
    assert "private" not in log
    assert ada.headers["Authorization"].split()[1] not in log


def test_one_persons_server_is_quiet_and_stops_cleanly_too():
    command = [sys.executable, "-m", "hardway", "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if b"://" in word)
            assert httpx.get(address.decode(), trust_env=False, timeout=60).status_code == 200
        finally:
            server.terminate()
        assert (server.stderr.read(), server.wait()) == (b"", 0)
