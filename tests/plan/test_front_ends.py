"""The plan and the review, from the command line and in a browser."""

import json
import re
from dataclasses import asdict
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from hardway.accounts import local_session
from hardway.app.demo import sample
from hardway.base.language import Translator
from hardway.plan.ahead import pauses
from hardway.plan.ahead.exams import Outlook
from hardway.plan.daily import plan, routines
from hardway.plan.review import stored_week, weekly
from hardway.scheduling import Grade, State
from hardway.study import queue
from hardway.study.due import Workload
from tests.plan.conftest import Learner
from tests.support.web import check_screen

DOG = {"deck": "Spanish", "fields": {"Front": "dog", "Back": "perro"}}


def test_another_apps_week_is_reviewed_and_not_stored(hardway, home, tmp_path):
    task = {"area": "聽力", "skill": "listening", "completed": True, "self_rating": 2}
    week = {"user_id": 7, "weekly_task_history": [{"date": "2027-03-01", "tasks": [task]}]}
    file = tmp_path / "week.json"
    file.write_text(json.dumps(week | {"weak_points": []}, ensure_ascii=False), encoding="utf-16")
    result = hardway.json("week", "--from", file, "--lang", "zh-Hant")
    assert (result["completion_rate"], result["weak_areas"][0]["action"]) == (1, "repeat")
    assert "每天增加一次聽力練習" in result["next_week_focus"]
    assert not home.exists()
    file.write_text(json.dumps(week))
    assert "weak_points is missing" in hardway("week", "--from", file, code=1).stderr


def test_a_day_and_a_week_on_the_command_line(hardway):
    hardway("card", "add", "--book", "Spanish", "--front", "dog", "--back", "perro")
    hardway("routine", "add", "Shadowing", "--days", "mon")
    assert "Learn 1 new card" in hardway("today", "--minutes", 20).stdout
    assert "dog" in hardway("today", "start", 1, stdin="q\n").stdout
    assert hardway.json("today", "done", 2, "--rating", 2, "--weak", "rolled r")["completed"]
    assert "Go over shadowing again" in hardway("week", "--accept").stdout
    assert hardway.json("exam", "Spanish", "2027-03-11")[0]["enough_time"]
    assert "no backlog" in hardway("backlog").stdout
    assert hardway.json("fit")[0]["kept"] is False
    assert hardway.json("pause", "--until", "2027-03-03")["pause"]["first_day"] == "2027-03-01"


def test_the_week_names_the_cards_to_add_and_its_json_keeps_their_ids(hardway):
    hardway("card", "paste", "--book", "Sums", stdin="".join(f"**{n}** + 1: x\n" for n in range(8)))
    hardway("answer", 1, "easy")
    assert hardway.json("week")["items_to_add"] == [2, 3, 4, 5, 6, 7, 8]
    printed = hardway("week").stdout
    assert "To add\n  2    1 + 1 (Sums)\n" in printed
    assert printed.endswith("  6    5 + 1 (Sums)\n  2 more\n")
    dues = [line.split()[-1] for line in hardway("list").stdout.splitlines()[1:]]
    assert dues == ["new"] * 7 + [hardway.json("show", 1)["due"]]


def test_an_exams_forecast_promises_no_certainty():
    outlook = Outlook(
        "Spanish", 1, date(2027, 3, 3), 2, 1, 0, 0, expected_recall=0.999, enough_time=True
    )
    assert outlook.forecast(Translator()) == "expected recall 99% if you follow the plan"


@pytest.fixture
def back_from_a_pause(monkeypatch):
    """Twenty cards were studied after five days off were booked, and fell due inside them."""
    with local_session() as session:
        learner = Learner(lambda day: session)
        _, cards = learner.deck("Spanish", 20)
        pauses.start(session, date(2027, 3, 6), date(2027, 3, 2))
        learner.answer(cards)
    monkeypatch.setenv("HARDWAY_NOW", "2027-03-07T12:00:00Z")


def test_due_agrees_with_today_after_a_pause(back_from_a_pause, hardway):
    assert len(hardway.json("due")) == hardway.json("today")["tasks"][0]["count"] == 5


@pytest.mark.parametrize("words", [("start", "1"), ("rate", "1", "3"), ("done", "1", "--not")])
def test_a_task_command_may_be_the_first_after_a_pause(back_from_a_pause, hardway, words):
    hardway("today", *words, stdin="q\n")
    with local_session() as session:
        assert Workload(session).counts().due == 5


def test_marking_a_task_may_be_the_first_request_after_a_pause(back_from_a_pause, client):
    client.patch("/api/v1/plan/tasks/1", json={"rating": 3}).raise_for_status()
    assert client.get("/api/v1/stats").json()["due"] == 5


def test_any_page_may_be_the_first_after_a_pause(back_from_a_pause, client):
    client.get("/decks").raise_for_status()
    with local_session() as session:
        assert Workload(session).counts().due == 5


def test_the_sample_fills_the_week_and_takes_its_plans_with_it():
    with local_session() as session:
        sample.load(session)
        own = routines.add(session, "My own task")
        plan.on(session)
        result = asdict(stored_week.review(session).worded(Translator()))
        assert all(result[key] for key in ("weak_areas", "strong_areas", "items_to_add"))
        assert None not in result["change"].values()
        sample.remove(session)
        assert [task.title for task in plan.on(session).tasks] == [own.title]
        assert stored_week.review(session).week.tasks == ()
        assert session.db.value("SELECT count(*) FROM task_marks") == 0


def test_from_todays_plan_to_an_accepted_review(page, client):
    client.post("/api/v1/cards", json=DOG).raise_for_status()
    page.goto("/plan")
    page.get_by_label("Task", exact=True).fill("<b>Listening</b>")
    page.get_by_role("button", name="Add a recurring task").click()
    expect(page.locator(".row-title")).to_have_text("<b>Listening</b>")
    check_screen(page)

    page.goto("/")
    expect(page.locator(".rate")).to_have_text(["Rate<b>Listening</b>"])  # the card is unanswered
    page.get_by_role("button", name="Done: <b>Listening</b>").click()
    expect(page.locator(".tasks .done")).to_have_count(1)
    page.locator(".done .rate").click()
    page.locator("dialog[open]").get_by_text("2", exact=True).click()
    page.locator("dialog[open]").get_by_role("button", name="Save").click()
    expect(page.locator(".done .rate")).to_contain_text("2 / 5")
    check_screen(page)
    page.get_by_role("link", name="Learn 1 new card").click()
    expect(page.get_by_text("dog").first).to_be_visible()

    page.goto("/week")
    page.get_by_role("button", name="Accept for next week").click()
    expect(page.get_by_text("Accepted today")).to_be_visible()
    check_screen(page)
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Accept for next week").wait_for()
    page.get_by_role("link", name="Rated 2.0 out of 5").click()
    expect(page.locator(".rows")).to_contain_text("2 / 5")


def test_an_exam_a_fit_and_a_pause_in_the_browser(open_page, client):
    client.post("/api/v1/cards", json=DOG).raise_for_status()
    page = open_page("phone")
    page.goto("/books/1/settings")
    page.get_by_label("Exam date").fill("2027-03-11")
    page.get_by_role("button", name="Set the date").click()
    expect(page.locator("#exam")).to_contain_text("Exam in 10 days")
    page.get_by_role("button", name="Fit to my reviews").click()
    expect(page.locator("#fit")).to_contain_text("A fit needs 400 reviews")
    check_screen(page)
    page.goto("/plan")
    page.get_by_label("Last day off").fill("2027-03-03")
    page.get_by_role("button", name="Pause studying").click()
    page.get_by_role("button", name="End the pause").wait_for()
    page.goto("/")
    expect(page.get_by_text("Back on March 4")).to_be_visible()


def test_the_backlog_arrives_after_the_page_and_can_be_spread(open_page):
    with local_session() as session:
        learner = Learner(lambda day: session)
        _, cards = learner.deck("Spanish", 200)
        learner.impose(cards, State(session.today, 80, session.today - timedelta(80), 4))
    page = open_page("phone")
    page.goto("/plan")
    expect(page.locator("#backlog")).to_contain_text("200 cards are waiting")
    page.get_by_role("button", name="Spread the backlog").click()
    expect(page.locator("#backlog")).to_contain_text("There is none")


def test_a_mastered_flashcard_is_retired_only_if_it_is_ticked(open_page):
    with local_session() as session:
        learner = Learner(lambda day: session)
        _, cards = learner.deck("Spanish", 2)
        learner.impose(cards, State(session.today, 80, session.today - timedelta(80), 4))
        learner.answer(cards)
    page = open_page("phone")
    page.goto("/week")
    page.get_by_role("checkbox").first.check()
    page.get_by_role("button", name="Accept for next week").click()
    expect(page.get_by_text("Accepted today")).to_be_visible()
    with local_session() as session:
        assert session.db.column("SELECT card_id FROM schedules WHERE suspended = 1") == cards[:1]


def test_a_tab_left_open_overnight_ticks_the_day_that_it_shows(open_page, client, monkeypatch):
    client.post("/api/v1/cards", json=DOG).raise_for_status()
    client.post("/api/v1/plan/routines", json={"title": "Essay"}).raise_for_status()
    with local_session() as session:
        Learner(lambda day: session).answer(queue.due_cards(session), grade=Grade.EASY)
    page = open_page("phone")
    page.goto("/")
    expect(page.locator(".headline")).to_have_text("1 task left today.")
    monkeypatch.setenv("HARDWAY_NOW", "2027-03-02T12:00:00Z")
    page.get_by_role("button", name="Done: Essay").click()
    expect(page.get_by_text("Saved for Mon, March 1.")).to_be_visible()
    expect(page.locator(".tasks .done")).to_have_count(0)

    page.get_by_role("link", name="Yesterday").click()
    expect(page.locator(".tasks .done")).to_have_count(2)
    page.get_by_role("button", name="Rate Essay").click()
    page.locator("dialog[open]").get_by_text("2", exact=True).click()
    page.locator("dialog[open]").get_by_role("button", name="Save").click()
    expect(page.get_by_text("2 / 5")).to_be_visible()
    check_screen(page)
    monday = client.get("/api/v1/plan", params={"day": "2027-03-01"}).json()
    assert [task["self_rating"] for task in monday["tasks"]] == [None, 2]


def test_yesterday_on_the_command_line(hardway, monkeypatch):
    hardway("routine", "add", "Essay")
    monkeypatch.setenv("HARDWAY_NOW", "2027-03-02T12:00:00Z")
    hardway("today", "done", 1, "--yesterday", "--rating", 2)
    assert "rated 2" in hardway("today", "--day", "2027-03-01").stdout
    assert not hardway.json("today")["tasks"][0]["completed"]


@pytest.mark.parametrize("language", ["zh-CN", "zh-TW"])
def test_chinese_pages_show_no_english(client, monkeypatch, language):
    with local_session() as session:
        learner = Learner(lambda day: session)
        learner.answer([learner.mistake("一", subject="")], grade=Grade.AGAIN)
        for title in ("英语听力", "语法", "真题"):
            task = routines.add(session, title).task()
            plan.mark(session, task.id, done=True, rating=1)
        weekly.accept(session)
    monkeypatch.setenv("HARDWAY_NOW", "2027-03-02T12:00:00Z")
    evidence = (f"/week/evidence?area={area}" for area in ("General", "listening"))
    lists = "/mistakes", "/changes", "/search?words=一"
    for path in ("/", "/plan", "/plan/earlier", "/week", "/progress", *lists, *evidence):
        html = client.get(path, headers={"Accept-Language": language}).raise_for_status().text
        shown = re.sub("<[^>]*>", "", html[html.index("<main") : html.index("</main>")])
        assert re.findall("[A-Za-z]{4,}", shown) == [], path


def test_the_page_accepts_the_review_that_it_shows(page, client, monkeypatch):
    client.post("/api/v1/cards", json=DOG).raise_for_status()
    page.goto("/week")
    monkeypatch.setenv("HARDWAY_NOW", "2027-03-02T12:00:00Z")
    with page.expect_response("**/week/accept") as accepted:
        page.get_by_role("button", name="Accept for next week").click()
    assert accepted.value.ok
    assert client.get("/api/v1/plan").json()["in_force"]["first_day"] == "2027-03-02"
