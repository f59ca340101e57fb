"""The study screen in a real browser."""

import io
import re
import wave
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from hardway.collection import media
from hardway.study import answers
from hardway.study.flashcards import starters
from hardway.study.mistakes import saved
from hardway.study.stats import stats
from tests.support.web import check_screen

ANIMALS = {"perro": "dog", "gato": "cat", "oso": "bear", "lobo": "wolf"}


@pytest.fixture
def database():
    return "sqlite"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shows(page, question):
    expect(page.locator("#face")).to_have_text(question)


def all_sent(page):
    page.evaluate("import('/static/js/study/outbox.js').then((outbox) => outbox.send())")
    assert page.evaluate("localStorage.length") == 0


def promised_days(page, grade):
    return int(re.match(r"\d+", page.locator(f".grade.{grade} span").inner_text())[0])


def days_until_due(session, card):
    return (answers.schedule_of(session, card).state.due - session.today).days


def test_studying_a_deck(page, session, make):
    dog, cat = make.deck(session, {"perro": "dog", "gato": "cat"})
    page.goto("/study/pick")
    check_screen(page)
    page.get_by_role("link", name="Study", exact=True).click()
    shows(page, "perro")
    press(page, "3", "Space")  # no grade before the flip
    shows(page, "perrodog")
    check_screen(page)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    press(page, "3", "z", "Space")
    easy = promised_days(page, "easy")
    press(page, "4", "e")
    page.get_by_label("Back").fill("cat, <b>tomcat</b>")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Show the answer").click()
    shows(page, "gatocat, <b>tomcat</b>")
    press(page, "1")
    expect(page.locator("#standing")).to_have_text("Once more")
    press(page, "Space")
    good = promised_days(page, "good")
    press(page, "3")
    expect(page.locator(".tally")).to_have_text(["Again1", "Hard0", "Good1", "Easy1"])
    expect(page.locator("#closing")).to_contain_text("Next review: tomorrow (Mar 2).")
    check_screen(page)
    press(page, "Escape")
    page.wait_for_url("**/study/pick")
    assert (days_until_due(session, dog), days_until_due(session, cat)) == (easy, good)
    assert stats(session).reviews == 3


def test_redoing_a_mistake(page, on_day, make):
    session = on_day(0)
    photo = make.picture(session)
    make.mistake(on_day(-1), takeaway="Old note", photos=[photo])
    page.goto("/study")
    expect(page.locator("#photos img")).to_be_visible()
    expect(page.locator("#advice")).to_contain_text("Start")
    assert not re.search("x = -?4|Old note", page.content())
    press(page, "/")
    page.keyboard.type("x = 16\n")
    expect(page.locator("#verdict")).to_have_text("Not quite")
    expect(page.locator(".grade")).to_have_text(["Wrong1 day1", "Correct3 days2–4"])
    press(page, "Enter")  # the verdict chose the button
    expect(page.locator("#comparison .prose")).to_have_text(["x = 16", "x = 4", "x = -4"])
    check_screen(page)
    page.get_by_label("Takeaway: what").fill("Divide, and keep the sign")
    press(page, "Enter", "Escape", "Space")
    expect(page.locator("#takeaway")).to_contain_text("Divide, and keep the sign")
    press(page, "2")  # Hard, by habit, passes
    expect(page.locator(".tally")).to_have_text(["Wrong1", "Correct1"])
    all_sent(page)
    found = saved.get(session, 1)
    assert found.wrong_answers == ["x = 4", "x = 16"]
    assert found.takeaway == "Divide, and keep the sign"
    page.goto("/study?review=1&subject=Maths")
    expect(page.get_by_text("does not advance it")).to_be_visible()


def test_taking_a_test(page, session, make):
    deck = make.deck(session, ANIMALS)
    page.goto("/study?mode=test&cards=1&cards=2&cards=3")
    expect(page.locator(".option")).to_have_count(4)
    expect(page.get_by_text("leave the schedule alone")).to_be_visible()
    check_screen(page)
    press(page, page.locator(".option", has_text="dog").locator("kbd").inner_text(), "Enter", "/")
    page.keyboard.type("feline\n")
    expect(page.locator("#comparison .prose:visible")).to_have_text(["feline", "cat"])
    page.get_by_role("button", name="I was right").click()
    press(page, "Enter")
    page.locator(".option", has_text="wolf").click()
    press(page, "Enter")
    expect(page.locator("#headline")).to_have_text("2 of 3 right: 66%")
    expect(page.locator(".missed .prose")).to_have_text(["oso", "wolf", "bear"])
    check_screen(page)
    page.get_by_role("button", name="Add to my mistake book").click()
    expect(page.locator(".toast")).to_contain_text("1 mistake added.")
    page.get_by_role("button", name="Retry missed").click()
    shows(page, "oso")
    assert saved.get(session, 5).wrong_answers == ["wolf"]
    assert stats(session).reviews == 3
    assert all(answers.schedule_of(session, card).state.is_new for card in deck)


def test_an_edit_leaves_the_card_where_it_was(open_page, on_day, make):
    make.mistake(on_day(-1))
    make.deck(on_day(0), ANIMALS)
    page = open_page()

    def edit(label, text):
        page.locator("#edit").click()
        page.locator("#editor").get_by_label(label).fill(text)
        press(page, "Escape", "e")  # what was typed is still there
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#editor")).to_be_hidden()

    page.goto("/study")
    shows(page, "Solve 2x = -8")
    press(page, "Space", "1")
    edit("Takeaway", "Keep the sign")
    expect(page.locator("#note")).to_have_value("Keep the sign")
    shows(page, "Solve 2x = -8")
    press(page, "Space", "Space")
    edit("Back", "hound")
    shows(page, "perrohound")

    page.goto("/study?mode=test&cards=3&cards=4")
    page.get_by_role("button", name="I don't know").click()
    edit("Back", "kitten")
    expect(page.locator("#comparison .prose:visible")).to_have_text(["(no answer)", "kitten"])
    press(page, "Space")
    shows(page, "oso")


def test_equal_intervals_are_explained_once(open_page, session):
    starters.add(session, "statistics")
    page = open_page()
    page.goto("/study")
    expect(page.locator("#tied")).to_be_visible()
    press(page, "Space", "3")
    expect(page.locator("#tied")).to_be_hidden()


def test_cram_repeats_a_card_and_leaves_the_schedule_alone(page, session, make):
    card = make.card(session, "perro", "dog")
    page.goto("/study?mode=cram")
    shows(page, "perro")
    press(page, "Space", "1", "Space", "3")
    expect(page.locator(".tally")).to_have_text(["Again1", "Got it1"])
    all_sent(page)
    assert stats(session).reviews == 2
    assert answers.schedule_of(session, card).state.is_new


def test_answers_given_offline_outlive_a_reload_and_count_once(open_page, session, make):
    dog, *_ = make.deck(session, ANIMALS)
    page = open_page()
    page.goto("/study", wait_until="networkidle")
    page.context.set_offline(True)
    press(page, "Space", "1", "Space", "3", "Space", "2", "z", "Space", "4")
    shows(page, "lobo")
    expect(page.locator("#offline")).to_be_visible()

    # The connection is back, but each reply is lost on its way.
    page.context.route("**/api/v1/answers", lambda route: (route.fetch(), route.abort()))
    page.context.set_offline(False)
    page.reload()
    shows(page, "lobo")
    expect(page.locator("#counter")).to_have_text("2 / 4")
    other_tab = page.context.new_page()
    other_tab.goto("/study")
    shows(other_tab, "lobo")
    other_tab.close()
    press(page, "Space", "3")
    shows(page, "perro")
    press(page, "Space")
    easy = promised_days(page, "easy")
    press(page, "4")

    page.goto("/settings")
    page.context.unroute_all(behavior="wait")
    page.wait_for_function("() => localStorage.length === 0")
    assert (stats(session).reviews, stats(session).due) == (5, 0)
    assert days_until_due(session, dog) == easy


def test_a_stale_answer_from_a_second_tab_is_not_applied(open_page, session, make):
    make.deck(session, ANIMALS)
    first, second = open_page(), open_page()
    for page in (first, second):
        page.goto("/study")
        shows(page, "perro")
    for page in (first, second):
        press(page, "Space", "3")
        all_sent(page)
    expect(second.locator(".toast")).to_contain_text("answered elsewhere")
    assert stats(session).reviews == 1


def test_a_tab_left_open_overnight_takes_up_the_new_day(open_page, session, make, monkeypatch):
    make.card(session, "perro", "dog")
    make.mistake(session)
    page = open_page()
    page.goto("/study")
    shows(page, "perro")
    monkeypatch.setenv("HARDWAY_NOW", "2027-03-02T12:00:00Z")
    page.clock.set_system_time(datetime.now(UTC) + timedelta(days=1))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    shows(page, "Solve 2x = -8")


def test_a_long_queue_comes_in_pages_with_its_media_ahead(open_page, session, make):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    picture, sound = make.picture(session), media.add_upload(session, file.getvalue())
    make.deck(session, {"first": "one", f"![]({picture}) [sound:{sound}]": "two"})
    make.deck(session, {f"word {n}": "meaning" for n in range(38)})
    page = open_page()
    with page.expect_request(f"**/media/{picture}"):
        page.goto(
            "/study?" + "&".join(f"cards={n}" for n in range(1, 41)), wait_until="networkidle"
        )
    press(page, "Space", "3")
    page.wait_for_function("() => document.querySelector('audio').ended")
    page.context.set_offline(True)
    press(page, *["Space", "3"] * 39)
    expect(page.locator("#headline")).to_have_text("40 cards studied")


def test_the_first_misses_outlast_a_retry_and_a_reload(page, session, make):
    make.deck(session, ANIMALS)
    page.goto("/study?mode=test&cards=1&cards=2")
    for question in ("perro", "gato"):
        shows(page, question)
        page.locator(".option", has_text="wolf").click()
        press(page, "Enter")
    page.get_by_role("button", name="Retry missed").click()
    for right in ("dog", "cat"):
        page.locator(".option", has_text=right).click()
        press(page, "Enter")
    page.reload()
    expect(page.locator("#headline")).to_have_text("2 of 2 right: 100%")
    page.locator(".missed li", has_text="gato").get_by_role("button").click()
    expect(page.locator(".toast")).to_contain_text("1 mistake added.")
    page.reload()
    expect(page.locator(".missed button")).to_have_text(["Add this one", "Added"])
    check_screen(page)
    added = saved.get(session, 5)
    assert (added.title, added.wrong_answers) == ("gato", ["wolf"])
    assert stats(session).cards == 5
