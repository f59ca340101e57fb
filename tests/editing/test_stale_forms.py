"""A form that was opened, or a draft that was begun, before something changed elsewhere."""

import json

import pytest
from playwright.sync_api import expect

from tests.editing.steps import (
    CARD,
    MISTAKE,
    add_milestone,
    choose_book,
    expect_conflict,
    field,
    press,
    save,
    type_in,
)
from tests.support.samples import picture
from tests.support.web import check_screen

# The page, its button, what it edits, and two of its fields.
FORMS = {
    "mistake": ("/mistakes/{mistake}/edit", "Save", "/mistakes/{mistake}", "answer", "takeaway"),
    "lesson": ("/lessons/L01/edit", "Save a new version", "/lessons/L01", "text", "title"),
    "milestone": ("/milestones/1/edit", "Save", "/milestones/1", "description", "title"),
    "book": ("/books/1/settings", "Save", "/books/1", "description", "name"),
}


@pytest.mark.parametrize("kind", FORMS)
def test_changes_to_different_fields_both_survive_and_a_conflict_is_asked_about(page, api, kind):
    add_milestone(api)
    mistake = api("POST", "/mistakes", **MISTAKE)["id"]
    address, button, path, one, other = (each.format(mistake=mistake) for each in FORMS[kind])

    def stored():
        found = api("GET", path.replace("mistakes", "entries"))
        return found[one], found[other]

    page.goto(address)
    type_in(page, **{one: "mine"})
    api("PATCH", path, **{other: "theirs"})
    save(page, button)
    assert stored() == ("mine", "theirs")

    page.goto(address)
    type_in(page, **{one: "<b>mine</b>"})
    api("PATCH", path, **{one: "theirs too"})
    for _ in range(2):
        press(page, button)
        expect(page.locator(".conflicts")).to_be_focused()
        expect_conflict(page, "<b>mine</b>", "theirs too")
    assert stored() == ("theirs too", "theirs")
    press(page, "Keep both")
    save(page, button)
    assert stored() == ("theirs too\n<b>mine</b>", "theirs")


def test_an_old_draft_keeps_a_newer_takeaway_and_its_conflict_outlasts_a_reload(open_page, api):
    page = open_page("phone")
    api("POST", "/mistakes", **MISTAKE)
    page.goto("/mistakes/1/edit")
    type_in(page, answer="eleven twelfths", source="My book")
    page.goto("/mistakes")
    api("PATCH", "/mistakes/1", takeaway="Common\ndenominator", source="Exam", subject="Sums")
    page.goto("/mistakes/1/edit")
    type_in(page, chapter="Fractions")
    page.reload()
    expect_conflict(page, "My book", "Exam")
    check_screen(page)
    press(page, "Keep the saved one")
    save(page)
    saved = api("GET", "/entries/1")
    assert [saved[name] for name in ("answer", "chapter", "takeaway", "source", "subject")] == [
        *("eleven twelfths", "Fractions", "Common\ndenominator", "Exam", "Sums")
    ]
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("address", ["/mistakes/1/edit", "/mistakes/new"])
def test_a_draft_outlasts_a_save_of_the_same_form_in_another_tab(page, api, address):
    api("POST", "/mistakes", **MISTAKE)
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(address)
    type_in(page, mistake="Half a thought")
    type_in(other, title="7 times 8", mistake=MISTAKE["mistake"], answer="56")
    save(other)
    page.reload()
    expect(field(page, "mistake")).to_have_value("Half a thought")

    other.goto(address)  # this time it takes the draft over, and finishes it
    type_in(other, title="6 times 7", mistake="A whole thought", answer="42")
    save(other)
    page.reload()
    expect(page.locator(".draft-notice")).to_have_count(0)


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize("elsewhere", ["moved", "renamed"])
def test_an_edit_of_a_card_leaves_it_in_its_new_deck(page, api, elsewhere, reopened):
    api("POST", "/cards", **CARD)
    page.goto("/cards/1?book=1")
    type_in(page, Back="hi")
    if elsewhere == "moved":
        api("PATCH", "/cards/1", deck="Español", fields={"Front": "¡hola!"})
    else:
        api("PATCH", "/books/1", name="Español")
    decks = api("GET", "/books")
    if reopened:
        page.reload()
    save(page)
    card = api("GET", "/entries/1")
    assert (card["back"], card["book"]) == ("hi", "Español")
    assert card["front"] == ("¡hola!" if elsewhere == "moved" else "hola")
    assert api("GET", "/books") == decks


@pytest.mark.parametrize("reopened", [False, True])
def test_new_entries_follow_a_renamed_book(page, api, reopened):
    add_milestone(api)
    api("POST", "/mistakes", **MISTAKE)
    api("POST", "/cards", **CARD)
    forms = [
        ("/milestones/new", "Save", "project", "Station", {"title": "T", "date": "2027-04-01"}),
        (
            "/mistakes/new",
            "Save",
            "subject",
            "Maths",
            {"title": "Q", "mistake": "1", "answer": "2"},
        ),
        ("/cards/new", "Add the card", "deck", "Spanish::Verbs", {"Front": "ir", "Back": "go"}),
    ]
    for book_id, (address, button, name, book, typed) in enumerate(forms, 1):
        page.goto(address)
        choose_book(page, name, book)
        type_in(page, **typed)
        api("PATCH", f"/books/{book_id}", name=f"Renamed {book_id}")
        if reopened:
            page.reload()
        press(page, button)
        expect(page.locator(".toast")).to_be_visible()
    names = [book["name"] for book in api("GET", "/books")]
    assert names == ["Renamed 1", "Renamed 2", "Renamed 3", "Renamed 3::Verbs"]


def test_the_next_card_follows_the_deck_that_the_first_one_made(page, api):
    page.goto("/cards/new")
    type_in(page, deck="Spanish", Front="uno", Back="one")
    press(page, "Add the card")
    expect(page.locator("option[data-book]")).to_have_count(1)
    api("PATCH", "/books/1", name="Español")
    type_in(page, Front="dos", Back="two")
    press(page, "Add the card")
    expect(field(page, "field:Front")).to_have_value("")
    assert [book["name"] for book in api("GET", "/books")] == ["Español"]


def test_a_new_mistakes_draft_keeps_the_subject_that_it_showed(page, api):
    api("POST", "/mistakes", **MISTAKE)
    page.goto("/mistakes/new")
    type_in(page, title="Half written")
    api("POST", "/mistakes", **MISTAKE | {"subject": "Physics"})
    page.reload()
    expect(field(page, "subject")).to_have_value("Maths")
    press(page, "Discard it")
    expect(field(page, "title")).to_have_value("")
    assert page.evaluate("localStorage.length") == 0


def test_photos_and_citations_take_both_sides_changes(page, api, client):
    add_milestone(api)
    page.goto("/lessons/L01/edit")
    type_in(page, title="Mine")
    api("PATCH", "/lessons/L01", citations=["1:1", "1:2"])
    save(page, "Save a new version")
    assert len(api("GET", "/lessons/L01")["citations"]) == 2

    red, green, blue = (
        client.post("/api/v1/media", files={"file": picture(colour=colour)}).json()["name"]
        for colour in ("red", "green", "blue")
    )
    mistake = api("POST", "/mistakes", **MISTAKE, photos=[red, green])["id"]
    page.goto(f"/mistakes/{mistake}/edit")
    press(page, "Remove this photo")
    api("PATCH", f"/mistakes/{mistake}", photos=[red, green, blue])
    save(page)
    assert api("GET", f"/entries/{mistake}")["photos"] == [green, blue]


def test_a_passage_offered_to_a_lesson_is_cited(page, api):
    add_milestone(api)
    page.goto("/lessons/L01/edit?cite=1:2")
    save(page, "Save a new version")
    assert len(api("GET", "/lessons/L01")["citations"]) == 2


def test_settings_forms_neither_undo_nor_overwrite_another_change(page, api):
    page.goto("/settings")
    field(page, "theme").select_option("dark")
    api("PATCH", "/settings", rollover_hour=6)
    save(page)
    assert api("GET", "/settings").items() >= {"theme": "dark", "rollover_hour": 6}.items()

    page.goto("/plan")
    type_in(page, minutes_per_day="45")
    api("PATCH", "/plan", minutes_per_day=60)
    press(page, "Save")
    expect_conflict(page, "45", "60")
    press(page, "Keep the saved one")
    save(page)
    assert api("GET", "/plan")["minutes_per_day"] == 60


def test_an_agents_entry(page, hardway):
    note = {"caseId": "money", "title": "Money", "summary": "Floats.", "scopeDecision": "global"}
    hardway("agent", "archive", "--payload", json.dumps(note))
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto("/agent/global/edit?id=money")
    type_in(other, summary="Floats drift.")
    save(other)
    type_in(page, title="Money is Decimal")
    save(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Money is Decimal")
    expect(page.locator("main")).to_contain_text("Floats drift.")


def test_the_editor_inside_study(page, api):
    api("POST", "/cards", **CARD)
    page.goto("/study")
    expect(page.locator("#face")).to_have_text("hola")
    page.keyboard.press("e")
    type_in(page, Back="hi")
    page.keyboard.press("Escape")
    api("PATCH", "/cards/1", fields={"Source": "A song"})
    page.keyboard.press("e")
    expect(field(page, "field:Source")).to_have_value("A song")
    api("PATCH", "/cards/1", fields={"Front": "¡hola!", "Back": "hey"})
    press(page, "Save")
    expect_conflict(page, "hi", "hey")
    press(page, "Keep mine")
    press(page, "Save")
    expect(page.locator("#face")).to_have_text("¡hola!")
    assert api("GET", "/entries/1")["fields"] == {
        "Front": "¡hola!",
        "Back": "hi",
        "Source": "A song",
    }


@pytest.mark.parametrize(("meanwhile", "kept"), [("Old", "Mine"), ("Theirs", "Theirs; Mine")])
def test_a_takeaway_typed_in_a_sitting_joins_a_newer_one(page, api, meanwhile, kept):
    api("POST", "/mistakes", **MISTAKE, takeaway="Old")
    page.goto("/study?review=1&ids=1")
    page.locator("#typed").fill("1")
    api("PATCH", "/mistakes/1", takeaway=meanwhile)
    page.keyboard.press("Enter")
    page.locator(".grade.again").click()
    page.locator("#note").fill("Mine")
    with page.expect_response("**/mistakes/1"):
        page.keyboard.press("Enter")
    assert api("GET", "/entries/1")["takeaway"] == kept


def leave_draft(page, name, values):
    """As the first release stored it: every field, and nothing of what it began from."""
    page.goto("/trash")
    store = "([key, draft]) => localStorage.setItem(key, draft)"
    page.evaluate(store, [f"hardway.1.draft.{name}", json.dumps(values)])


def test_the_first_releases_drafts_do_no_harm(page, api):
    api("POST", "/mistakes", **MISTAKE, takeaway="Old")
    api("PATCH", "/mistakes/1", takeaway="Newer")
    no_photos = json.dumps({"photos": [], "waiting": []})
    leave_draft(
        page, "mistake.1", MISTAKE | {"revision": "1", "takeaway": "Old", "photo_state": no_photos}
    )
    page.goto("/mistakes/1/edit")
    expect_conflict(page, "Old", "Newer")

    api("POST", "/cards", **CARD)
    api("PATCH", "/books/2", name="Español")
    typed = {"deck": "Spanish", "type": "basic", "field:Front": "hola", "field:Back": "hi"}
    leave_draft(page, "card.2", typed | {"revision": "1"})
    page.goto("/cards/2")
    save(page)
    leave_draft(page, "card.new.own.2", typed | {"field:Front": "buenas"})
    page.goto("/cards/new?book=2")
    press(page, "Add the card")
    expect(page.get_by_text("Card added.")).to_be_visible()
    cards = [api("GET", f"/entries/{number}") for number in (2, 3)]
    assert [(card["book"], card["back"]) for card in cards] == [("Español", "hi")] * 2
