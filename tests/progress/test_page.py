import pytest
from playwright.sync_api import expect

from hardway.collection import cards
from tests.support.web import check_screen

# On screen, after any scaling of the chart.
SMALLEST_LABEL = """Math.min(...[...document.querySelectorAll(".chart text, .heatmap span, .chart-legend li")]
    .map((label) => parseFloat(getComputedStyle(label).fontSize) * (label.getScreenCTM?.().a ?? 1)))"""
CLASHING_LABELS = """[...document.querySelectorAll(".chart")].flatMap((chart) => {
    const labels = [...chart.querySelectorAll("text")].filter((label) => label.checkVisibility());
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return labels.filter((label, i) => labels.slice(0, i).some(
        (other) => meet(label.getBoundingClientRect(), other.getBoundingClientRect())));
}).map((label) => label.textContent)"""


@pytest.fixture
def database():
    """What a browser shows does not depend on the database."""
    return "sqlite"


@pytest.fixture
def hard_card(learner):
    learner.card_due(8)
    learner.right(learner.log("Sum", on=-9, error_type="arithmetic"), -8, 0)
    card = learner.card("`<b>bold</b>` " + "Donaudampfschifffahrt" * 6)
    learner.wrong(card, -9, -5, -1)
    return card


def test_the_heatmap_by_mouse_and_keyboard(page, hard_card):
    page.goto("/progress")
    check_screen(page)
    tip = page.locator(".chart-tip")
    page.get_by_role("gridcell", name="Tue, Mar 9").hover()
    expect(tip).to_have_text("Tue, Mar 9 · 1 due")

    page.locator("#recurrence a").last.focus()
    for key, shown in [
        ("Tab", "Mon, Mar 1 · 1 due"),
        ("ArrowLeft", "Mon, Mar 1 · 1 due"),
        ("ArrowRight", "Mon, Mar 8 · 1 due"),
        ("ArrowUp", "Sun, Mar 7 · 0 due"),
        ("End", "Sun, Jun 20 · 0 due"),
        ("Home", "Mon, Mar 1 · 1 due"),
    ]:
        page.keyboard.press(key)
        expect(tip).to_have_text(shown)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Study all due (1)")).to_be_focused()
    expect(tip).to_be_hidden()


def test_a_tap_shows_a_tooltip_inside_the_screen(open_page, hard_card):
    page = open_page("phone", has_touch=True, is_mobile=True)
    page.goto("/progress")
    page.get_by_role("gridcell", name="Sun, Jun 20").tap()
    expect(page.locator(".chart-tip")).to_be_in_viewport(ratio=1)
    page.locator("#forecast h2").tap()
    expect(page.locator(".chart-tip")).to_be_hidden()


def test_charts_follow_the_width_and_their_labels_stay_readable(open_page, hard_card):
    page = open_page()
    page.goto("/progress")
    curves = set()
    for width in (1920, 800, 600, 390, 320):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(SMALLEST_LABEL) >= 11
        assert page.evaluate(CLASHING_LABELS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.get_by_role("gridcell").first.bounding_box()["width"] <= 32
        curve = page.locator(".chart-line").bounding_box()["width"]
        assert curve == pytest.approx(
            page.locator("#recall .chart > svg").evaluate("e => e.clientWidth"), abs=10
        )
        curves.add(curve)
    assert len(curves) == 5
    charts = page.locator(".chart > svg[role=img][aria-label]")
    assert charts.count() == page.locator(".chart-table").count() == 3


def test_choosing_a_book_and_its_hardest_cards(page, hard_card, learner):
    page.goto("/progress")
    expect(page.locator("#progress h2").first).to_have_text("Mistakes that recurred")
    expect(page.locator(".chart-dot")).to_have_attribute("data-tip", "Today’s result: 1 of 1")
    page.get_by_label("Book", exact=True).select_option(label="Words")
    expect(page).to_have_url(f"/progress?book={learner.book('Words')}")
    expect(page.locator("#recurrence, .chart-dot")).to_have_count(0)
    expect(page.locator("#hardest li")).to_contain_text(["<b>bold</b>"])
    study = page.get_by_role("link", name="Study just these (1)")
    expect(study).to_have_attribute("href", f"/study?cards={cards.card_name(hard_card)}")


def test_an_empty_collection_and_its_first_day(page, learner):
    page.goto("/progress")
    expect(page.get_by_role("link", name="Log a mistake")).to_be_visible()
    check_screen(page)
    learner.log("Sum", on=0)
    learner.right(learner.card(), 0)
    page.reload()
    expect(page.get_by_text("Retention shows once a card comes back")).to_be_visible()
    check_screen(page)


def test_an_unknown_book_is_not_found(client):
    assert client.get("/progress?book=99").status_code == 404
    assert client.get("/api/v1/progress?book=99").status_code == 404


def test_the_hardest_cards_open_for_study(open_page, hard_card):
    page = open_page()
    page.goto("/progress")
    page.get_by_role("link", name="Study just these").click()
    expect(page).to_have_url(f"/study?cards={cards.card_name(hard_card)}")
    expect(page.get_by_text("Donaudampfschifffahrt").first).to_be_visible()
