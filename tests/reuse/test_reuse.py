"""Lessons as cards, as an agent's reminders, and from an agent's corrections."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hardway import markup
from hardway.agents import approvals, catalog
from hardway.agents.archive import archive
from hardway.agents.shelves import project_at
from hardway.app.reuse import lesson_cards, offered_books, promotion
from hardway.app.reuse.recall import recall
from hardway.collection import trash
from hardway.lessons import capture
from hardway.lessons.lesson import Lesson, Status
from tests.support.samples import add_source
from tests.support.web import check_screen

LESSON = {
    "title": "Back up before a schema migration",
    "text": "A schema migration dropped the orders column in postgres.",
    "recommendation": "Take a postgres backup before each schema migration.",
}
CORRECTION = {
    "title": "Name each migration after its ticket",
    "summary": "Two migrations had the same name.",
    "rules": ["Start its name with the ticket number."],
    "keywords": ["migration"],
    "confirmedUnderstanding": ["Names must differ."],
    "scopeReasoning": ["A habit of this repository."],
}
TASK = "write a postgres schema migration that drops the orders column"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop" / ".git").mkdir(parents=True)
    return project_at(str(tmp_path / "shop"))


@pytest.fixture
def case_id(project):
    return archive(project, CORRECTION).entry.id


@pytest.fixture
def lesson(session):
    source = add_source(session, "Web", "Outage", LESSON["text"])
    return capture.capture(session, Lesson.written(**LESSON, citations=[f"{source.id}:1"]))


@pytest.fixture
def agent_hears(project):
    """What the real hook adds to a prompt, each time in a new conversation."""
    conversations = iter(range(100))

    def hears(prompt=TASK):
        event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "cwd": project.root}
        event["session_id"] = f"chat-{next(conversations)}"
        hook = [sys.executable, "-c", "from hardway.hook import main; main()"]
        done = subprocess.run(
            hook, input=json.dumps(event).encode(), capture_output=True, check=True
        )
        return done.stdout.decode()

    return hears


def test_a_lesson_makes_one_card_that_can_be_brought_up_to_date(session, lesson):
    card = lesson_cards.study(session, "L01")
    assert (card.new, card.book) == (True, "Lessons::Web")
    revised = capture.revise(session, "L01", recommendation="Rehearse it on a copy.")
    assert lesson_cards.is_behind(lesson_cards.card_of(session, lesson.id), revised)
    again = lesson_cards.study(session, "L01")
    assert (again.id, again.new) == (card.id, False)
    assert again.back == "Rehearse it on a copy."


def test_recall_ranks_lessons_and_shelves_together_and_each_once(session, project, lesson, case_id):
    offered_books.offer(session, lesson.book_id, project)
    found = recall(session, project, TASK)
    assert [(each.id, each.kind) for each in found] == [(lesson.id, "lesson"), (case_id, "mistake")]
    assert found[1].matched == ["migration"]
    capture.set_status(session, "L01", Status.RETIRED, built_into="The deploy script")
    assert [each.id for each in recall(session, project, TASK, limit=1)] == [case_id]


def test_an_agent_hears_of_an_offered_lesson_as_it_now_stands(hardway, project, agent_hears):
    with open("web.csv", "w") as file:
        file.write(f"Title,Lesson,Recommendation\n{','.join(LESSON.values())}\n")
    hardway("book", "add", "web", "--kind", "lesson")
    hardway("lesson", "offer", "web", cwd=project.root)
    assert agent_hears() == ""

    hardway("import", "web.csv")
    assert LESSON["recommendation"] in agent_hears()
    assert LESSON["recommendation"] in agent_hears(f"/ascended {TASK}")
    hardway("rm", "L01")
    assert agent_hears() == ""
    hardway("undo")
    assert "[L01]" in agent_hears()
    [first] = hardway.json("recall", TASK)
    assert (first["title"], first["matched"][:2]) == (LESSON["title"], ["postgres", "schema"])
    hardway("lesson", "offer", "web", "--withdraw", cwd=project.root)
    assert agent_hears() == ""
    assert not Path(project.root, ".hardway").exists()


def test_a_book_in_the_trash_offers_nothing_until_it_is_back(session, project, lesson):
    offered_books.offer(session, lesson.book_id, project)
    for change, files in [(trash.delete_book, 0), (trash.restore_book, 1)]:
        change(session, lesson.book_id)
        offered_books.refresh(session)
        assert len(project.shelves()[-1].paths()) == files


def test_a_promoted_correction_is_cited_and_promoted_only_once(session, project, case_id):
    promoted = promotion.promote(session, project, case_id, stage="build")
    assert (promoted.new, promoted.project, promoted.stage) == (True, "shop", "build")
    assert [quote.section for quote in promoted.citations] == ["Summary", "Rules"]

    catalog.edit(project, case_id, {"rules": ["Start its name with the ticket key."]})
    again = promotion.promote(session, project, case_id)
    assert (again.id, again.new) == (promoted.id, False)
    assert [quote.state for quote in again.citations] == ["same", "changed"]


def test_a_promoted_rule_keeps_its_globs_and_paths(session, project, case_id):
    rule = r"Keep **/*.py, **/*.js and C:\_tmp\*.log, then run `rm *.tmp`."
    catalog.edit(project, case_id, {"rules": [rule]})
    lesson = promotion.promote(session, project, case_id)
    assert markup.plain(lesson.recommendation) == rule.replace("`", "")


def test_two_projects_may_use_one_id_for_different_corrections(session, project, case_id, tmp_path):
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    blog = project_at(str(tmp_path / "blog"))
    other = {"caseId": case_id, "title": "Use tabs", "archivedAt": "2020-01-01T00:00:00Z"}
    archive(blog, CORRECTION | other)
    promoted = [promotion.promote(session, shelf, case_id) for shelf in (project, blog)]
    assert [(each.ref, each.project) for each in promoted] == [
        ("L01", "shop"),
        ("L02", "blog"),
    ]


def test_recall_says_when_it_leaves_out_an_untrusted_shelf(hardway, project, case_id):
    assert hardway("recall", TASK, cwd=project.root).stderr == ""
    approvals.distrust(project.shelf)
    done = hardway("recall", TASK, "--json", cwd=project.root)
    assert json.loads(done.stdout) == []
    assert "Not searched: 1 entry" in done.stderr


def test_a_correction_is_promoted_and_its_book_offered_in_the_browser(open_page, project, case_id):
    page = open_page("phone")
    address = f"/agent/{catalog.find(project, case_id).listed.place}?id={case_id}"
    page.goto(address)
    page.get_by_role("button", name="Promote to a lesson").click()
    expect(page.locator(".quotation").last).to_contain_text("ticket number")
    page.goto(address)
    expect(page.get_by_role("button", name="Promote to a lesson")).to_have_count(0)
    check_screen(page)
    page.get_by_role("link", name="Open lesson L01").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(CORRECTION["title"])

    page.goto("/lessons/offers")
    page.get_by_role("button", name="Offer", exact=True).click()
    expect(page.locator("main .rows")).to_contain_text("1 lesson")
    check_screen(page)
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator("main .rows")).to_have_count(0)


def test_pages_promote_and_offer_and_their_changes_reach_the_agent(
    client, project, case_id, agent_hears
):
    place = catalog.find(project, case_id).listed.place
    client.post("/api/v1/lessons/promotions", json={"place": place, "case": case_id})
    [book] = client.get("/api/v1/books").json()
    offer = {"book": book["id"], "folder": project.root}
    assert client.put("/api/v1/lessons/offers", json=offer | {"folder": "/"}).status_code == 404
    assert client.put("/api/v1/lessons/offers", json=offer).json()["lessons"] == 1

    client.patch("/api/v1/lessons/L01", json=LESSON)

    assert "Withdraw" in client.get("/lessons/offers").text
    # The copy is renewed just after the reply.
    assert any(LESSON["recommendation"] in agent_hears() for _ in range(20))
