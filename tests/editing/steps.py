"""What a person does with a form. Fields go by their names, which the API shares."""

from playwright.sync_api import expect

MISTAKE = {"title": "3/4 + 1/6", "mistake": "4/10", "answer": "11/12", "subject": "Maths"}
CARD = {"deck": "Spanish", "fields": {"Front": "hola", "Back": "hello"}}


def field(within, name):
    return within.locator(f'[name="{name}"]')


def type_in(within, **values):
    for name, value in values.items():
        field(within, f"field:{name}" if name[0].isupper() else name).fill(value)


def choose_book(page, name, book):
    field(page, name).evaluate(
        """(field, book) => {
            field.value = book;
            field.dispatchEvent(new Event("input", { bubbles: true }));
            field.form.dispatchEvent(new Event("filled"));
        }""",
        book,
    )


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def save(page, button="Save", within=None):
    with page.expect_navigation():
        press(within or page, button)


def expect_conflict(page, mine, theirs):
    expect(page.locator(".conflicts blockquote")).to_have_text([mine, theirs])


def add_milestone(api, lessons=1):
    api("POST", "/sources", text="The ramp was steep.\n\nSigns came late.", project="Station")
    labels = {"stage": "design", "tags": "access"}
    for number in range(lessons):
        api("POST", "/lessons", title=f"Lesson {number}", text="Ramps", citations=["1:1"], **labels)
    api("POST", "/milestones", title="Route", project="Station", date="2027-03-10", **labels)
