"""Saving one form, or undoing it, keeps what is typed in the others."""

from playwright.sync_api import expect

from tests.editing.steps import CARD, add_milestone, expect_conflict, field, press, save, type_in
from tests.photos.test_editor import give, swipe
from tests.support.samples import picture


def test_the_milestone_queue(page, api):
    add_milestone(api, lessons=2)
    page.goto("/milestones/1")
    first, second = page.locator("#L01"), page.locator("#L02")
    for item, reason in ((first, "Survey it"), (second, "Half a thought")):
        item.get_by_text("Record an action").click()
        item.get_by_label("Dismissed").check()
        type_in(item, reason=reason)
    save(page, within=first)
    expect(first.locator(".decision")).to_contain_text("Survey it")
    expect(field(second, "reason")).to_be_visible()
    expect(field(second, "reason")).to_have_value("Half a thought")
    expect(second.get_by_label("Dismissed")).to_be_checked()

    api("POST", "/milestones/1/actions/L02", status="dismissed", reason="Not our route")
    press(second, "Save")
    expect_conflict(page, "Half a thought", "Not our route")


def test_a_books_settings_and_its_exam_date(page, api):
    api("POST", "/cards", **CARD)
    page.goto("/books/1/settings")
    type_in(page, description="Words", day="2027-06-01")
    save(page)
    expect(field(page, "day")).to_have_value("2027-06-01")
    type_in(page, new_per_day="7")
    save(page, "Set the date")
    expect(field(page, "new_per_day")).to_have_value("7")
    save(page, "Undo")
    expect(field(page, "new_per_day")).to_have_value("7")
    expect(field(page, "day")).to_have_value("")
    assert api("GET", "/books/1").items() >= {"description": "Words", "new_per_day": 20}.items()


def test_a_form_that_adds_is_emptied_only_by_its_own_save(page):
    page.goto("/plan")
    type_in(page, title="Listening", minutes_per_day="45")
    save(page)
    expect(field(page, "title")).to_have_value("Listening")
    save(page, "Add a recurring task")
    expect(field(page, "title")).to_have_value("")


def test_the_claims_of_a_synthesis_outlast_reading_a_changed_lesson(page, api):
    add_milestone(api)
    page.goto("/milestones/1/synthesis")
    page.get_by_label("Claim").fill("Walk the route.")
    page.get_by_label("Lesson and passage").select_option(index=1)
    type_in(page, author="Ann")
    api("PATCH", "/lessons/L01", text="Ramps tilt")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed")
    page.reload()
    save(page)
    expect(page.locator("#synthesis")).to_contain_text("Walk the route.")


def test_undo_after_one_crop_of_several_brings_back_what_was_typed(open_page, api):
    page = open_page("phone", has_touch=True)
    page.goto("/mistakes/new")
    give(page, picture("JPEG", (1200, 900)))
    for top, bottom in ((0.03, 0.2), (0.3, 0.55), (0.65, 0.97)):
        swipe(page, [(0.03, top), (0.97, bottom)])
    press(page, "Done")
    expect(page.get_by_text("2 are waiting")).to_be_visible()
    type_in(page, mistake="wrong 1", answer="right 1")
    save(page)
    type_in(page, mistake="wrong 2")
    save(page, "Undo")
    expect(page.get_by_text("2 are waiting")).to_be_visible()
    expect(field(page, "answer")).to_have_value("right 1")

    save(page)
    expect(field(page, "mistake")).to_have_value("wrong 2")
    type_in(page, answer="right 2")
    save(page)
    type_in(page, mistake="wrong 3", answer="right 3")
    save(page)
    page.goto("/changes")
    save(page, "Undo")
    page.goto("/mistakes/new")
    save(page)
    logged = sorted(api("GET", "/mistakes"), key=lambda each: each["id"])
    assert [(each["mistake"], each["answer"]) for each in logged] == [
        (f"wrong {number}", f"right {number}") for number in (1, 2, 3)
    ]
    assert len({photo for each in logged for photo in each["photos"]}) == 3
