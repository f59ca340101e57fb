"""Passwords, limits on guessing, invitations, resets and tokens, through the API."""

import email
import email.policy
import queue
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from argon2 import PasswordHasher

from hardway.accounts import credentials, logins, password_reset, passwords, throttle, users
from hardway.accounts.credentials import Kind
from hardway.base import clock
from hardway.base.errors import HardwayError, LoginError, ThrottledError
from tests.accounts.conftest import PASSWORD, bearer, log_in, secret_of, who

NEW = "quiet harbour lantern"


@pytest.fixture
def wait(monkeypatch):
    return lambda **span: monkeypatch.setenv(
        "HARDWAY_NOW", (clock.now() + timedelta(**span)).isoformat()
    )


def choose(client, link, password=NEW):
    body = {"secret": secret_of(link), "password": password}
    return client.post("/api/v1/login/password", json=body)


def test_logging_in_and_out(team, ana, database):
    browser = team.stranger()
    assert log_in(browser, " ＡＮＡ ").status_code == 200
    copied = team.stranger(cookies=dict(browser.cookies))
    assert (who(browser), who(copied)) == ("Ana", "Ana")
    assert browser.post("/api/v1/logout").headers["clear-site-data"] == '"cache"'
    assert (who(browser), who(copied)) == (None, None)


def test_a_login_ends_thirty_days_after_its_last_use(team, ana, wait):
    browser = team.client(ana)
    for days, expected in [(29, "Ana"), (29, "Ana"), (31, None)]:
        wait(days=days)
        assert who(browser) == expected


def test_guessing_is_limited_alike_whether_or_not_the_name_exists(team, ana, database, wait):
    stranger = team.stranger()
    real, invited, missing = (
        [log_in(stranger, name, "a wrong guess").json() for _ in range(6)]
        for name in ("Ana", "Olive", "Nobody")
    )
    assert real == invited == missing
    assert [reply["error"]["code"] for reply in real] == ["login_needed"] * 5 + ["too_many_tries"]
    assert log_in(stranger).status_code == 429
    wait(minutes=15)
    assert log_in(stranger).status_code == 200


def attempt(team, address, name="Ana", password="a wrong guess"):
    with team.store.connect() as db:
        try:
            logins.log_in(db, name, password, address, "")
        except HardwayError as error:
            return type(error)
    return None


def test_guesses_sent_together_are_all_counted(team, ana, database):
    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(lambda n: attempt(team, f"2001:db8::{n}"), range(12)))
    assert outcomes.count(LoginError) == 5


def test_one_stranger_cannot_lock_someone_out_but_many_meet_a_limit(team, ana):
    for _ in range(30):
        attempt(team, "192.0.2.66")
    assert attempt(team, "192.0.2.1", password=PASSWORD) is None
    outcomes = [attempt(team, f"198.51.100.{number}") for number in range(21)]
    assert outcomes == [LoginError] * 20 + [ThrottledError]


def test_an_address_is_limited_by_its_failures_alone(team, ana, monkeypatch):
    monkeypatch.setattr(throttle, "FROM_AN_ADDRESS", 3)
    assert [attempt(team, "192.0.2.1", password=PASSWORD) for _ in range(6)] == [None] * 6
    assert [attempt(team, "192.0.2.1", name) for name in "wxyz"][2:] == [LoginError, ThrottledError]


def test_a_hash_is_renewed_when_the_cost_rises(team, ana, monkeypatch):
    monkeypatch.setattr(passwords, "_hasher", PasswordHasher(2, 16, 1))
    assert attempt(team, "", password=PASSWORD) is None
    assert "$argon2id$v=19$m=16,t=2" in team.db.value("SELECT password FROM users WHERE id = 2")


def test_an_invitation_is_used_up_only_by_choosing_a_password(team, database):
    link = team.client(team.operator).post("/api/v1/users", json={"name": "Bo"}).json()["link"]
    browser = team.stranger()
    assert browser.get(link).status_code == 200
    looked = browser.post("/api/v1/login/link", json={"secret": secret_of(link)})
    assert looked.json() == {"kind": "invitation", "name": "Bo"}
    for weak in ("short", "a" * 12, "1234567890"):
        assert "a few words" in choose(browser, link, weak).json()["error"]["message"]
    with ThreadPoolExecutor(3) as pool:
        replies = pool.map(lambda client: choose(client, link), [team.stranger() for _ in "abc"])
        assert sorted(reply.status_code for reply in replies) == [200, 404, 404]
    assert log_in(browser, "Bo", NEW).status_code == 200


def test_a_reset_ends_logins_and_earlier_links_and_runs_out(team, ana, wait):
    operator, old, new = team.client(team.operator), team.client(ana), team.stranger()

    def reset():
        return operator.post(f"/api/v1/users/{ana.id}/links").json()["link"]

    replaced, expired = reset(), reset()
    assert choose(new, replaced).status_code == 404
    wait(hours=2)
    assert choose(new, expired).status_code == 404
    assert who(old) == "Ana"
    choose(new, reset())
    assert (who(old), who(new), log_in(old).status_code) == (None, "Ana", 401)


def test_changing_a_password_needs_the_old_one_and_ends_other_logins(team, ana):
    here, there = team.client(ana), team.client(ana)
    body = {"current_password": "a wrong guess", "password": NEW}
    assert here.post("/api/v1/account/password", json=body).status_code == 400
    changed = here.post("/api/v1/account/password", json=body | {"current_password": PASSWORD})
    assert "hardway-operation" not in changed.headers
    assert (who(here), who(there)) == ("Ana", None)


def test_changing_a_name_and_an_email(team, ana):
    browser = team.client(ana)
    for body, status in [
        ({"name": "OLIVE"}, 409),
        ({"name": " "}, 400),
        ({"name": "Ana\u202e"}, 400),
        ({"email": "new@example.org"}, 400),
        ({"email": "a@example.org\nBcc: b@example.org", "current_password": PASSWORD}, 400),
        ({"name": "Ana Li", "email": "ana@example.org"}, 200),
        ({"email": "new@example.org", "current_password": PASSWORD}, 200),
    ]:
        assert browser.patch("/api/v1/account", json=body).status_code == status, body
    assert browser.patch(f"/api/v1/users/{ana.id}", json={"email": ""}).status_code == 403
    assert users.account(team.session(ana), ana.id).unconfirmed_email == "new@example.org"
    assert log_in(team.stranger(), "ana li").status_code == 200


def test_a_token_expires_or_is_revoked_and_cannot_make_another(team, ana, database, wait):
    browser, address = team.client(ana), "/api/v1/account/tokens"
    brief, lasting = (
        browser.post(address, json={"label": "sync", "days": days}).json() for days in (1, None)
    )
    programs = [team.stranger(headers=bearer(each["token"])) for each in (brief, lasting)]
    assert programs[0].post(address, json={"label": "more"}).status_code == 403
    wait(days=1)
    assert list(map(who, programs)) == [None, "Ana"]
    revoke = f"/api/v1/account/credentials/{lasting['id']}"
    assert team.client(team.operator).delete(revoke).status_code == 404
    assert browser.delete(revoke).json()["last_used"]
    assert who(programs[1]) is None


def test_no_secret_is_stored_and_nothing_can_be_undone(team, ana):
    browser, key = team.stranger(), {"Idempotency-Key": "1"}
    log_in(browser)
    token = browser.post("/api/v1/account/tokens", json={"label": "x"}, headers=key).json()["token"]
    feed = browser.post("/api/v1/account/feeds", headers=key).json()["link"]
    assert team.stranger().get(feed).text.startswith("BEGIN:VCALENDAR")
    stored = b"".join(path.read_bytes() for path in team.store.folder.glob("hardway.sqlite3*"))
    assert b"$argon2id$" in stored
    for secret in (PASSWORD, token, feed.partition("=")[2], *browser.cookies.values()):
        assert secret.encode() not in stored
    assert team.db.all("SELECT * FROM operations") == []


def test_disabling_shuts_someone_out_and_enabling_revives_no_login(team, ana):
    operator, browser = team.client(team.operator), team.client(ana)
    operator.patch(f"/api/v1/users/{ana.id}", json={"disabled": True})
    assert (who(browser), log_in(team.stranger()).status_code) == (None, 401)
    assert operator.post(f"/api/v1/users/{ana.id}/links").status_code == 400
    operator.patch(f"/api/v1/users/{ana.id}", json={"disabled": False, "operator": True})
    assert (who(browser), log_in(browser).status_code) == (None, 200)
    for change in ({"disabled": True}, {"operator": False}):
        assert browser.patch("/api/v1/users/1", json=change).status_code == 400


@pytest.fixture
def inbox(monkeypatch):
    received = queue.Queue()

    async def handle_data(server, session, envelope):
        received.put(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server = Controller(SimpleNamespace(handle_DATA=handle_data), "127.0.0.1", port)
    server.start()
    settings = {"HOST": "127.0.0.1", "PORT": port, "SECURITY": "none", "FROM": "hw@example.org"}
    for name, value in settings.items():
        monkeypatch.setenv(f"HARDWAY_SMTP_{name}", str(value))
    yield received
    server.stop()


def test_a_forgotten_password_is_reset_by_email(team, ana, inbox):
    browser = team.stranger()
    replies = [
        browser.post("/api/v1/login/forgot", json={"name": name})
        for name in ("Nobody", "Olive", "ANA@example.org")
    ]
    assert {(reply.status_code, reply.text) for reply in replies} == {(202, "{}")}
    message = inbox.get(timeout=30)
    [link] = re.findall(r"http\S+", message.get_content())
    assert (message["To"], link.partition("#")[0]) == ("ana@example.org", f"{team.site}/reset")
    choose(browser, link)
    assert who(browser) == "Ana"
    for _ in range(4):
        password_reset.send_links(team.store, "ana", team.site, "en")
    assert inbox.qsize() == 2  # three in all


def test_with_no_mail_server_the_page_says_whom_to_ask(team):
    assert "ask the person who runs it" in team.stranger().get("/forgot").text
    assert team.stranger().post("/api/v1/login/forgot", json={"name": "x"}).status_code == 400


def one_of_each(team, user):
    issued = [credentials.issue(team.session(user), kind) for kind in credentials.LASTING]

    def working():
        return [
            each.kind for each, key in issued if credentials.holder_of(team.db, key, [each.kind])
        ]

    return {each.kind: each.id for each, _ in issued}, working


@pytest.mark.parametrize("by_link", [True, False])
def test_a_reset_ends_every_token_device_and_feed(team, ana, by_link):
    _, working = one_of_each(team, ana)
    if by_link:
        choose(team.stranger(), logins.let_in(team.session(team.operator), ana.id, "").link)
    else:
        logins.set_password(team.session(ana), NEW)
    assert working() == []


def test_a_change_ends_them_too_except_those_kept(team, ana, database):
    (ids, working), browser = one_of_each(team, ana), team.client(ana)
    body = {"current_password": PASSWORD, "password": NEW, "keep": [ids[Kind.TOKEN]]}
    browser.post("/api/v1/account/password", json=body).raise_for_status()
    assert (working(), who(browser)) == ([Kind.TOKEN], "Ana")
    body = {"current_password": NEW, "password": PASSWORD}
    browser.post("/api/v1/account/password", json=body).raise_for_status()
    assert working() == []


def give_address(browser, address):
    body = {"email": address, "current_password": PASSWORD}
    return browser.patch("/api/v1/account", json=body).raise_for_status().json()


def confirm(client, message):
    [link] = re.findall(r"http\S+/confirm#\S+", message.get_content())
    return client.post("/api/v1/login/confirm", json={"secret": secret_of(link)}).status_code


def test_an_address_is_used_only_once_its_own_link_is_opened(team, ana, database, inbox):
    def resets_go_to():
        password_reset.send_links(team.store, "Ana", team.site, "en")
        return inbox.get_nowait()["To"]

    browser, stranger = team.client(ana), team.stranger()
    give_address(browser, "first@example.org")
    assert give_address(browser, "second@example.org")["email"] == "ana@example.org"
    first, second = inbox.get_nowait(), inbox.get_nowait()
    assert (first["To"], second["To"]) == ("first@example.org", "second@example.org")
    assert confirm(stranger, first) == 404
    assert resets_go_to() == "ana@example.org"
    assert [confirm(stranger, second), confirm(stranger, second), who(stranger)] == [200, 404, None]
    assert resets_go_to() == "second@example.org"


def test_nobody_can_flood_an_address_with_links(team, ana, inbox):
    browser = team.client(ana)
    give_address(browser, "stranger@example.org")
    again = [browser.post("/api/v1/account/confirmations").status_code for _ in range(3)]
    assert (again, inbox.qsize()) == ([201, 201, 429], 3)


def test_with_no_mail_server_an_operator_confirms_the_address(team, ana):
    assert "to confirm your address" in give_address(team.client(ana), "New@example.org")["notice"]
    account = users.change(team.session(team.operator), ana.id, email="New@example.org")
    assert (account.email, account.unconfirmed_email) == ("New@example.org", None)
