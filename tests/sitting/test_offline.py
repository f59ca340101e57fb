"""Studying with the server out of reach, through a real service worker."""

import json
import socket
import threading
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from hardway.collection import trash
from hardway.study import history
from hardway.study.stats import stats
from tests.support.samples import grade
from tests.support.web import check_screen

ANIMALS = {"perro": "dog", "gato": "cat", "oso": "bear", "lobo": "wolf"}


class Line:
    """A connection to the server that is `up`, `down`, or `silent` as one far from home is."""

    def __init__(self, site):
        self.server = ("127.0.0.1", int(site.rpartition(":")[2]))
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.state, self.sockets = "up", []
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                self.sockets.append(near)
                if self.state == "down":
                    near.close()
                elif self.state == "up":
                    far = socket.create_connection(self.server)
                    self.sockets.append(far)
                    for ends in ((near, far), (far, near)):
                        threading.Thread(target=self.relay, args=ends, daemon=True).start()

    def relay(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def become(self, state):
        self.state = state
        while self.sockets:
            with suppress(OSError), self.sockets.pop() as each:
                each.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def database():
    return "sqlite"


@pytest.fixture
def lines():
    return []


@pytest.fixture
def site(site, lines):
    lines.append(line := Line(site))
    with line.listener:
        yield f"http://127.0.0.1:{line.listener.getsockname()[1]}"
    line.become("down")


@pytest.fixture
def line(site, lines):
    return lines[0]


@pytest.fixture
def phone(open_page):
    return open_page("phone", service_workers="allow")


def open_today(page):
    page.goto("/")
    page.evaluate("import('/static/js/offline/pack.js').then((pack) => pack.keepFresh())")
    page.wait_for_function("() => navigator.serviceWorker.controller")


def answer(page, question, key="3"):
    expect(page.locator("#face")).to_have_text(question)
    page.keyboard.press("Space")
    page.keyboard.press(key)


def test_the_app_can_be_installed(phone):
    open_today(phone)
    tools = phone.context.new_cdp_session(phone)
    manifest = tools.send("Page.getAppManifest")
    assert '"standalone"' in manifest["data"]
    assert manifest["errors"] == []
    objections = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in objections} <= {"in-incognito"}


def test_the_queue_is_studied_offline_and_sent_later(session, make, phone, line):
    make.mistake(session.on(session.today.replace(year=2026)), title="Half of $x^2$?")
    make.card(session, f"![](/media/{make.picture(session)})", "teal")
    make.deck(session, ANIMALS)
    open_today(phone)
    line.become("down")
    missing = []
    phone.on("requestfailed", lambda request: missing.append(request.url))

    phone.goto("/decks")
    expect(phone.locator("#saved")).to_have_text("6 cards are saved on this device.")
    check_screen(phone)
    phone.get_by_role("link", name="Study offline").click()
    expect(phone.locator("#face math")).to_be_visible()
    expect(phone.get_by_role("heading", name="Study offline")).to_be_visible()
    expect(phone.get_by_role("button", name="Edit")).to_be_disabled()
    phone.keyboard.press("Space")
    phone.keyboard.press("3")
    phone.wait_for_function("() => document.querySelector('#face img')?.naturalWidth === 120")
    answer(phone, "")
    answer(phone, "perro")
    expect(phone.locator("#offline")).to_contain_text("3 answers are kept here")
    assert [url for url in missing if "/api/" not in url and "/healthz" not in url] == []

    phone.goto("/")  # as when the app is closed and opened again
    expect(phone.locator("#saved")).to_have_text("3 cards are saved on this device.")
    expect(phone.locator("#unsent")).to_contain_text("3 answers will be sent")
    assert stats(session).reviews == 0
    line.become("up")
    expect(phone.get_by_role("link", name="Study all due (3)")).to_be_visible()
    assert stats(session).reviews == 3


def test_a_sitting_survives_a_reload_on_a_silent_network(session, make, phone, line):
    make.deck(session, ANIMALS)
    open_today(phone)
    phone.goto("/study")
    answer(phone, "perro")
    answer(phone, "gato")
    phone.keyboard.press("z")
    phone.evaluate("import('/static/js/study/outbox.js').then((outbox) => outbox.send())")
    line.become("silent")
    phone.reload()
    expect(phone.locator("#face")).to_have_text("gato")
    phone.goto("/offline")
    expect(phone.locator("#saved")).to_have_text("3 cards are saved on this device.")


def test_an_edit_reaches_the_saved_queue(session, make, phone, line, client):
    [card] = make.deck(session, {"pero": "dog"})
    open_today(phone)
    edit = {"fields": {"Front": "perro", "Back": "dog"}}
    client.patch(f"/api/v1/cards/{card // 1000}", json=edit).raise_for_status()
    open_today(phone)
    assert len(phone.evaluate("caches.keys()")) == 1
    line.become("down")
    phone.goto("/study")
    expect(phone.locator("#face")).to_have_text("perro")


def test_a_saved_sound_is_served_in_ranges(session, make, phone, line):
    name = make.picture(session)
    make.card(session, f"![](/media/{name})", "teal")
    open_today(phone)
    line.become("down")
    phone.goto("/")
    read = """async (address) => {
        const reply = await fetch(address, { headers: { Range: "bytes=1-3" } });
        return [reply.status, await reply.text()];
    }"""
    assert phone.evaluate(read, f"/media/{name}") == [206, "PNG"]


def test_people_who_share_a_browser_get_nothing_of_each_others(team, make):
    ana, ben = team.add("ana"), team.add("ben")
    make.deck(team.session(ana), ANIMALS)
    page = team.page(ana, service_workers="allow")
    anas, bens = page.context.cookies(), team.page(ben).context.cookies()
    open_today(page)
    page.goto("/study")
    expect(page.locator("#face")).to_have_text("perro")

    page.context.add_cookies(bens)
    answer(page, "perro")
    expect(page.locator("#offline")).to_contain_text("You are logged out. 1 answer is kept")
    page.goto("/decks")
    page.wait_for_load_state("networkidle")
    assert page.evaluate("caches.keys()") == []

    page.context.add_cookies(anas)
    open_today(page)
    assert [stats(team.session(user)).reviews for user in (ana, ben)] == [1, 0]


@pytest.mark.parametrize("query", ["", "?book=1", "?mode=cram&book=1", "?mode=test"])
def test_any_sitting_survives_reloads_with_no_connection(session, make, phone, line, query):
    picture = make.picture(session)
    make.deck(session, {f"{word} ![]({picture})": meaning for word, meaning in ANIMALS.items()})
    phone.goto(f"/study{query}")
    phone.evaluate("import('/static/js/offline/pack.js').then((pack) => pack.keepFresh())")
    phone.wait_for_function("() => navigator.serviceWorker.controller")
    phone.wait_for_load_state("networkidle")
    line.become("down")
    for done in (1, 2):
        for key in ("1", "Enter") if "test" in query else ("Space", "3"):
            phone.keyboard.press(key)
        question = phone.locator("#face").inner_text()
        phone.reload()
        expect(phone.locator("#counter")).to_have_text(f"{done} / 4")
        expect(phone.locator("#face")).to_have_text(question)
    phone.wait_for_function("() => document.querySelector('#face img').naturalWidth === 120")
    line.become("up")
    phone.wait_for_function("() => !Object.keys(localStorage).join().includes('.outbox.')")
    assert stats(session).reviews == 2
    expect(phone.locator("#offline")).to_be_hidden()


def test_an_offline_answer_is_counted_or_else_listed_until_dismissed(session, make, page, line):
    first, second, *_ = make.deck(session, ANIMALS)
    page.goto("/study")
    page.wait_for_load_state("networkidle")
    line.become("down")
    grade(session, first, "easy")
    trash.delete(session, [second // 1000])
    answer(page, "perro")
    answer(page, "gato")
    expect(page.locator("#offline")).to_contain_text("2 answers are kept")
    line.become("up")
    expect(page.locator("#refusals")).to_contain_text("1 answer was not saved")
    assert len(history.of_cards(session, [first])[first]) == 2

    page.goto("/")
    expect(page.locator("#refusals li")).to_contain_text("gatoGood")
    check_screen(page)
    page.get_by_role("button", name="Dismiss").click()
    page.reload()
    expect(page.locator("#refusals")).to_have_count(0)


def test_an_outbox_from_the_first_release_is_sent(session, make, open_page):
    card = make.card(session, "perro", "dog")
    grade(session, card, "easy")
    page = open_page()
    page.goto("/decks")
    body = {"id": "old", "card": "1-1", "grade": "good", "seen": "", "mode": "study"}
    request = {"method": "POST", "path": "/answers", "body": body, "writtenAt": 1}
    store = "(request) => localStorage.setItem('hardway.1.outbox.000000001.ab', request)"
    page.evaluate(store, json.dumps(request))
    page.reload()
    page.wait_for_function("() => localStorage.length === 0")
    assert stats(session).reviews == 2
