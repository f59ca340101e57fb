"""A personal server admits the user who started it, and no other user of the machine."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from hardway.accounts import Session, credentials
from hardway.storage import Store
from hardway.web import peers, startup
from hardway.web.reach import Reach
from tests.support.serving import client_of
from tests.support.web import check_screen

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux names a socket's user")
# Bash, since the other user may not be able to read this Python.
SEND = 'exec 3<>"/dev/tcp/$0/$1"; cat >&3; cat <&3'


def as_another_user(script, host, port, sent=""):
    if os.geteuid() != 0:
        pytest.skip("only root can run a process as another user")
    command = [shutil.which("bash"), "-c", script, host, str(port)]
    options = {"user": "nobody", "cwd": "/", "capture_output": True, "text": True, "timeout": 60}
    return subprocess.run(command, input=sent, check=True, **options).stdout


def strangers_status(host, port, path, body=""):
    head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close"
    sent = f"{head}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    return int(as_another_user(SEND, host, port, sent).split()[1])


@contextmanager
def started(*flags):
    """The address that `serve` hands to the browser, which here only prints it."""
    command = [sys.executable, "-m", "hardway", "serve", "--port", "0", *flags]
    browser = os.environ | {"BROWSER": "echo opened %s"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=browser) as server:
        try:
            yield next(line for line in server.stdout if line.startswith("opened ")).split()[1]
        finally:
            server.terminate()


def port_of(url):
    return int(url.split("/")[2].rpartition(":")[2])


@on_linux
@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_another_user_is_turned_away_and_the_owner_needs_nothing(host):
    with started("--host", host) as opened, client_of(opened) as owner:
        assert "#" not in opened
        assert owner.post("/api/v1/books", json={"name": "Diary"}).is_success
        port = port_of(opened)
        assert strangers_status(host, port, "/api/v1/books") == 401
        assert strangers_status(host, port, "/api/v1/books", '{"name": "Theirs"}') == 401
        assert strangers_status(host, port, "/backups") == 303
        assert strangers_status(host, port, "/login") == 200
        assert [book["name"] for book in owner.get("/api/v1/books").json()] == ["Diary"]


@on_linux
def test_a_link_read_in_the_browsers_command_line_is_of_no_use():
    with started("--lan", "--host", "127.0.0.1") as opened:
        address, secret = opened.split("/pair#")
        body = f'{{"secret": "{secret}"}}'
        assert strangers_status("127.0.0.1", port_of(opened), "/api/v1/login/pair", body) == 403
        with client_of(address) as owner:
            assert owner.post("/api/v1/login/pair", json={"secret": secret}).is_success
            assert owner.get("/backups").status_code == 200


@on_linux
def test_a_closed_socket_is_nobodys():
    """The kernel reports it as root's, and its request may still be waiting to be read."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        as_another_user('exec 3<>"/dev/tcp/$0/$1"', *listener.getsockname())
        accepted, client = listener.accept()
        with accepted:
            assert not peers.is_owner(client, accepted.getsockname())
        assert not peers.is_owner(listener.getsockname(), client)


@on_linux
def test_an_ipv6_socket_that_calls_an_ipv4_address_is_known():
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(("::ffff:127.0.0.1", listener.getsockname()[1])),
    ):
        accepted, client = listener.accept()
        with accepted:
            assert peers.is_owner(client, accepted.getsockname())


def test_where_the_system_cannot_say_the_printed_link_lets_the_owner_in(site, page, monkeypatch):
    monkeypatch.setattr(peers, "is_owner", lambda client, server: False)
    page.goto("/decks")
    expect(page.get_by_role("heading")).to_have_text("This Hardway is private")
    check_screen(page)
    printed = []
    with Store() as store, socket.socket() as listener:
        opened = startup.greet(store, Reach(url=site), listener, printed.append)
        with store.connect() as db:
            token = credentials.add_token(Session(db), "script").token
    assert opened in printed[-1]
    page.goto(opened)
    page.wait_for_url(f"{site}/")
    expect(page.get_by_role("heading", level=1)).to_have_text("Today")
    assert "Log out" not in page.content()
    with client_of(site) as script:
        assert script.get("/api/v1/books").status_code == 401
        assert script.get("/api/v1/books", headers={"Authorization": f"Bearer {token}"}).is_success
