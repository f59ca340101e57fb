import csv
import io
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from hardway.accounts import local_session
from hardway.base.errors import HardwayError
from hardway.collection import cards, media, note_types
from hardway.collection.note_types import REVERSED, NoteType, Template
from hardway.collection.search import Selection
from hardway.exchange import exports
from hardway.exchange.mistakes.progress import Slip, format_slips, parse_slips
from hardway.exchange.records import portable
from hardway.markup import TextFormat
from hardway.scheduling import Grade
from hardway.study import history
from hardway.study.events import EventKind, Mode
from hardway.study.flashcards import capture as flashcards
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.mistakes import capture
from hardway.study.mistakes.mistake import Mistake
from tests.support.importing import bring, counts, stored


@pytest.fixture
def photo(session):
    image = io.BytesIO()
    Image.new("RGB", (2, 2)).save(image, "PNG")
    return media.add(session, image.getvalue())


@pytest.fixture
def full(on_day, photo):
    """A store with a little of everything, three days on."""

    def log(day, **values):
        mistake = Mistake.written(subject="Maths::Algebra", tags="signs", **values)
        return capture.log(on_day(day), mistake).id

    def answer(day, entry_id, grade, typed=None):
        session, details = on_day(day), {"grade": grade, "typed": typed, "mode": Mode.STUDY}
        card = cards.card_id(entry_id)
        history.record(session, [history.event(session, card, EventKind.ANSWER, **details)])

    slip = {"title": "=2-7", "answer": "-5", "importance": "low", "extra": {"Importance": "meh"}}
    first = log(0, mistake="5", **slip)
    log(1, mistake="+9\nor so", **slip)
    answer(2, first, Grade.AGAIN, "@3")
    answer(3, first, Grade.GOOD)
    log(0, photos=[photo], mistake="007", answer="1/3", type="formula")

    session = on_day(3)
    verb = NoteType("Verb", ("Stem", "Past"), (Template("Past", "{{Stem}}", "{{Past}}"),))
    note_types.keep(session, verb)
    for flashcard in [
        Flashcard.written({"Front": "cat", "Back": f"![]({photo})"}, REVERSED, "a pet, noun"),
        *[Flashcard.written({"Front": "{{c1::Lima}}, Peru", "Source": "Atlas"})] * 2,
        Flashcard.written({"Stem": "go", "Past": "<b>went</b>"}, verb, (), TextFormat.HTML),
    ]:
        flashcards.add(session, "Words", flashcard)
    return session


def comparable(session):
    own = ("id", "revision", "cards")
    entries = [{k: v for k, v in entry.items() if k not in own} for entry in stored(session)]
    return sorted(entries, key=lambda entry: entry["kind"])


@pytest.mark.parametrize("name", ["all.csv", "all.tsv", "all.xlsx", "all.json"])
def test_an_export_imports_back_equal_and_adds_nothing_where_it_came_from(
    full, photo, name, monkeypatch, tmp_path
):
    assert exports.to_file(full, Selection(), Path(name)).entries == 6
    assert counts(bring(full, name)) == (0, 0, 6)

    monkeypatch.delenv("HARDWAY_DATABASE_URL", raising=False)
    monkeypatch.setenv("HARDWAY_HOME", str(tmp_path))
    monkeypatch.setenv("HARDWAY_NOW", full.now.isoformat())
    with local_session() as fresh:
        bring(fresh, name)
        assert comparable(fresh) == comparable(full)
        assert media.read(fresh, photo) == media.read(full, photo)
        assert counts(bring(fresh, name)) == (0, 0, 6)


def test_no_cell_can_run_as_a_formula(full):
    exports.to_file(full, Selection(), Path("all.csv"))
    exports.to_file(full, Selection(), Path("all.xlsx"))

    with open("all.csv", encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=2-7" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    sheet = openpyxl.load_workbook("all.xlsx").active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_markdown_has_its_photos_beside_it(full, photo):
    exports.to_file(full, Selection(), Path("my notes.md"))

    page = Path("my notes.md").read_text(encoding="utf-8")
    assert "# Maths / Algebra\n\n## =2-7\n\n**Wrong answer**\n\n5\n" in page
    assert page.count(f"![](my%20notes-media/{photo})") == 2
    assert Path("my notes-media", photo).read_bytes() == media.read(full, photo)


def test_a_failed_export_leaves_the_old_file(full, monkeypatch):
    def fail(*args):
        raise OSError(28, "No space left on device")

    Path("all.json").write_text("old")
    monkeypatch.setattr(media, "read", fail)
    with pytest.raises(HardwayError, match="No space left"):
        exports.to_file(full, Selection(), Path("all.json"))
    assert Path("all.json").read_text() == "old"
    assert not list(Path().glob(".*.part"))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (r"Solve \( x^2 = 4 \)", "Solve $x^2 = 4$"),
        (r"So \[a+b\] holds", "So\n\n$$\na+b\n$$\n\nholds"),
        ("$5 and $10", r"\$5 and \$10"),
        ("one\ntwo", "one  \ntwo"),
        ("2*3*4 in a <div>", r"2\*3\*4 in a \<div>"),
        (r"`\(kept\) $1`", r"`\(kept\) $1`"),
        ("```\nnever closed", "```\nnever closed\n```"),
        ("{{c1::Lima}} and ${{c2::x}}$", "**Lima** and $x$"),
    ],
)
def test_markdown_is_written_as_other_editors_read_it(ours, theirs):
    assert portable.prose(ours, TextFormat.MARKDOWN, "media") == theirs


def test_html_becomes_markdown():
    html = r"<div><b>Norm </b>of&nbsp;\(x &lt; 1\)</div><ul><li>a</li></ul><script>b()</script>"
    assert portable.prose(html, TextFormat.HTML, "media") == "**Norm** of $x < 1$\n\n- a"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<div>one</div><div>two\nthree<br>four</div>", "one  \ntwo three  \nfour"),
        ("<h1>Title</h1><ol><li>a<li>b</ol>", "Title\n\n1. a  \n2. b"),
        ('<table><tr><th><img src="a b.png"></table>', "| ![](a%20b.png) |  \n| --- |"),
        (r"[$]a_1 * <i>b_2</i>[/$] at example.com", "$a_1 * b_2$ at example.com"),
        ("<pre>a\n  b</pre><!-- note --><style>p {}</style>", "```\na\n  b\n```"),
    ],
)
def test_html_keeps_its_lines_lists_pictures_and_formulas(html, markdown):
    assert portable.prose(html, TextFormat.HTML, "media") == markdown


@pytest.mark.parametrize("html", ["<div>x" * 3000, "<ol>" + "<li>x" * 3000], ids=["deep", "long"])
def test_html_of_any_depth_or_length_keeps_its_words(html):
    assert portable.prose(html, TextFormat.HTML, "media").count("x") == 3000


@given(
    st.lists(
        st.builds(
            Slip, st.dates(date(1971, 1, 1), date(2999, 1, 1)), st.booleans(), st.text("a \n:")
        ),
        min_size=1,
    )
)
def test_wrong_answers_survive_being_one_cell(slips):
    assert list(parse_slips(format_slips(slips))) == slips
