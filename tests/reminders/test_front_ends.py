"""The command, the API, the page, and `serve` itself."""

import signal
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

from hardway.accounts import local_session
from hardway.app.reminders import choices
from hardway.base.errors import HardwayError
from tests.support.samples import add_card
from tests.support.web import check_screen

CHOICES = {"kinds": ["reviews"], "channels": ["email"], "email": "ada@example.org"}


@pytest.fixture(autouse=True)
def one_card_due():
    with local_session() as session:
        add_card(session)


def test_the_command_previews_sends_and_reports(hardway, open_inbox):
    chosen = hardway.json(
        "remind", "set", "--kinds", "week,reviews", "--by", "email", "--email", "ada@example.org"
    )
    assert (chosen["kinds"], chosen["available"]) == (["reviews", "week"], [])
    assert "HARDWAY_SMTP_HOST" in hardway("remind", code=1).stderr
    inbox = open_inbox()
    assert "- Spanish: 1 due" in hardway("remind", "--dry-run").stdout
    assert inbox.messages == []
    assert hardway("remind").stdout == "Sent 1 message.\n"
    inbox.refusals.append("550 No such user")
    assert "550 No such user" in hardway("remind", "test", code=1).stderr
    assert [each["state"] for each in hardway.json("remind", "log")] == ["sent", "failed"]


def test_serve_sends_with_no_browser_and_stops_cleanly(inbox, subscribe):
    with local_session() as session:
        subscribe(session)
    arrived = threading.Event()
    inbox.on_message = arrived.set
    command = [sys.executable, "-m", "hardway", "serve", "--no-open", "--port", "0"]
    command += ["--lan", "--host", "127.0.0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert arrived.wait(60)
        finally:
            server.send_signal(signal.SIGINT)
    assert (server.returncode, inbox.subjects) == (0, ["1 review is due"])
    assert "\nhttp://127.0.0.1:" in inbox.last_text  # a link, with no --url


def test_wrong_choices_are_refused_and_right_ones_can_be_undone(client):
    before = client.get("/api/v1/reminders").json()
    for wrong, cause in [
        ({"hour": 24}, "from 0 to 23"),
        ({"days_ahead": -1}, "0 to 60"),
        ({"weekday": "someday"}, "use mon, tue"),
        ({"email": "ada"}, "not an email address"),
        ({"email": ""}, "need an email address"),
        ({"channels": []}, "Choose how"),
        ({"webhook": "mine"}, "cannot be used"),
    ]:
        reply = client.patch("/api/v1/reminders", json=CHOICES | wrong)
        assert cause in reply.json()["error"]["message"]
    saved = client.patch("/api/v1/reminders", json=CHOICES, headers={"Accept-Language": "zh-CN"})
    assert (saved.json()["email"], saved.json()["language"]) == ("ada@example.org", "zh-Hans")
    client.post("/api/v1/undo", json={"operation": int(saved.headers["Hardway-Operation"])})
    assert client.get("/api/v1/reminders").json() == before


def test_an_accounts_address_is_used_but_not_changed_here():
    with local_session() as session:
        session.db.execute("UPDATE users SET name = 'Ada', handle = 'ada', email = 'a@example.org'")
    with local_session() as session:
        with pytest.raises(HardwayError, match="account page"):
            choices.change(session, **CHOICES)
        assert choices.change(session, channels=["email"]).email == "a@example.org"


def test_tests_are_rationed_and_no_secret_is_shown_or_stored(client, open_inbox, hook, home):
    inbox = open_inbox("starttls")
    client.patch("/api/v1/reminders", json=CHOICES | {"channels": ["email", "webhook"]})
    inbox.refusals.append(f"550 Not with {inbox.password}")
    hook.statuses.append(403)
    replies = [client.post("/api/v1/reminders/test") for _ in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 400]
    assert len(client.get("/api/v1/reminders/deliveries").json()) == 6
    shown = [client.get("/reminders").content, *(reply.content for reply in replies)]
    stored = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert b"550 Not with" in shown[0]
    assert not any(secret in each for each in shown + stored for secret in (b"horse", b"s3cret"))


def test_milestone_reminders_are_offered_to_those_who_may_want_them(client):
    assert "Days before a milestone" not in client.get("/reminders").text
    chosen = {"kinds": ["actions"], "channels": ["email"], "email": "me@example.org"}
    client.patch("/api/v1/reminders", json=chosen).raise_for_status()
    assert "Days before a milestone" in client.get("/reminders").text
    client.patch("/api/v1/reminders", json={"kinds": []}).raise_for_status()
    client.post("/api/v1/books", json={"name": "Lab", "kind": "lesson"}).raise_for_status()
    assert "Days before a milestone" in client.get("/reminders").text


def test_a_user_opts_in_and_sends_a_test(page, inbox, hook):
    inbox.refusals.append("550 No such user")
    page.goto("/settings")
    page.get_by_role("link", name="Reminders").click()
    expect(page.get_by_text("Others may read that channel.")).to_be_visible()
    page.get_by_label("Reviews that are due").check()
    page.get_by_label("Email", exact=True).check()
    page.get_by_label("Email address").fill("ada@example.org")
    page.get_by_role("button", name="Save and send a test").click()
    expect(page.locator(".rows li")).to_contain_text("550 No such user")
    page.get_by_role("button", name="Save and send a test").click()
    expect(page.get_by_text("The test was sent.")).to_be_visible()
    expect(page.get_by_label("Reviews that are due")).to_be_checked()
    assert (inbox.subjects, hook.posts) == (["A test from Hardway"], [])
    check_screen(page)
