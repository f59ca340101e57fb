"""Which rows and columns of a table are cards, and what in them is markup."""

from pathlib import Path

import pytest

from hardway import markup
from hardway.base.errors import HardwayError
from hardway.exchange.job import Options
from hardway.exchange.previews import preview
from hardway.exchange.records.html_markdown import to_markdown
from hardway.markup import TextFormat
from tests.support.importing import bring, stored


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("A,Alpha\nB,Bravo", ["A Alpha", "B Bravo"]),
        ("Answer,Antwort\nHouse,Haus", ["Answer Antwort", "House Haus"]),
        ("Question,Frage\nHouse,Haus", ["Question Frage", "House Haus"]),
        ("name,nom\ncat,chat", ["name nom", "cat chat"]),
        ("word,mot,noun\ncat,chat,noun", ["word mot\nnoun", "cat chat\nnoun"]),
        ("Word,Swahili\ncat,paka", ["cat paka"]),
        ("Concept,Definition\nAtom,Small thing", ["Atom Small thing"]),
        ("1,cat,chat\n2,dog,chien", ["cat chat", "dog chien"]),
        ("51.\tcat\tchat\n52.\tdog\tchien", ["cat chat", "dog chien"]),
        ("#,Swahili,Zulu\n1,paka,ikati\n2,mbwa,inja", ["paka ikati", "mbwa inja"]),
        ("1.0,cat,chat\n2.0,dog,chien", ["cat chat", "dog chien"]),
        ("N/A,none\nETA,arrival", ["N/A none", "ETA arrival"]),
        ("1,one\n2,two", ["1 one", "2 two"]),
        ("1914,Marne,France\n1915,Ypres,Belgium", ["1914 Marne\nFrance", "1915 Ypres\nBelgium"]),
        ("Front,Back,Tags\nsum,3,\nTotal,12,", ["sum 3", "Total 12"]),
        ("Front,Back\na,b\nc,d\nTotal,2", ["a b", "c d"]),
    ],
)
def test_rows_and_sides(session, text, cards):
    bring(session, "list.csv", text)
    assert [f"{entry['front']} {entry['back']}" for entry in stored(session)] == cards


@pytest.mark.parametrize(
    ("backs", "seen"),
    [
        (["<br>", "&nbsp;", "</p>", "<a href=...>"], None),
        (["Use <br> here", "<title>x</title>", "<b></b>", "<b>bold</b>"], None),
        (["The tag is <b>x</b>", "In HTML: <i>y</i>"], None),
        (["a<br>b", "<b>a</b> List<U>", "a &amp; b"], ["a\nb", "a List<U>", "a & b"]),
        (["a <br> b", "c <br> d"], ["a\n b", "c\n d"]),
    ],
)
def test_html_is_markup_only_where_it_is_used(session, backs, seen):
    rows = "".join(f"q{number}\t{back}\n" for number, back in enumerate(backs))
    Path("list.tsv").write_text(f"Front\tBack\n{rows}", encoding="utf-8")
    samples = preview(session, Path("list.tsv"), Options()).samples
    bring(session, "list.tsv")
    text_format = TextFormat.HTML if seen else TextFormat.MARKDOWN
    kept = stored(session)
    assert [markup.plain(each["back"], text_format) for each in kept][:3] == (seen or backs)[:3]
    assert kept[0]["format"] == text_format
    assert [back for _, back in samples] == [
        markup.render(each["back"], text_format) for each in kept[:3]
    ]


@pytest.mark.parametrize(
    ("separator", "tags", "notes"),
    [(None, ["World", "War", "II"], 1), ("comma", ["World War II"], 0)],
)
def test_tags_that_spaces_split_are_told_of(session, separator, tags, notes):
    text = "Front,Back,Tags\na,b,World War II\n"
    report = bring(session, "list.csv", text, {"tag_separator": separator})
    assert (stored(session)[0]["tags"], len(report.notes)) == (tags, notes)


def test_an_error_log_with_no_question_is_no_register_of_lessons(session):
    with pytest.raises(HardwayError, match="No column for Question"):
        bring(session, "log.csv", "Subject,Wrong answer,Correct answer,Takeaway\nMaths,3,2,Count\n")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("a matrix<b>&nbsp;</b>and", "a matrix and"),
        ("<i>one&nbsp;</i>two", "*one* two"),
        ("<b>one<br></b>two", "**one**  \ntwo"),
        ("<pre>a \\<br>b</pre>", "```\na \\\nb\n```"),
    ],
)
def test_html_goes_to_markdown_with_its_gaps(html, markdown):
    assert to_markdown(html) == markdown


def test_html_goes_to_markdown_with_its_scripts_and_at_any_length():
    assert to_markdown("10<sup>-3</sup> K<sub>c</sub>") == "10⁻³ K_(c)"
    assert to_markdown("<a " * 100_000) == ("<a " * 100_000).strip()
