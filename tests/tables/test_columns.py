import pytest

from hardway.base.errors import HardwayError
from hardway.exchange.tables import parse_overrides


@pytest.mark.parametrize(
    "header",
    [
        "QUESTION ,wrong_answer,Correct-Answer:",
        "Ｑｕｅｓｔｉｏｎｓ,MyAnswer*,Solution (required)",
        "題目,錯誤答案（必填）,正確答案",
        "题目 Question,Wrong answer / 错误答案,解 (Solution)",
        "1. Question,Answer (wrong),Answer (right)",
    ],
)
def test_a_header_is_known_however_it_is_spelled(read, vocabularies, header):
    mapping = read(f"{header}\na,b,c").map(vocabularies["mistake"])
    assert mapping.indexes == {"question": 0, "mistake": 1, "answer": 2}


def test_the_preferred_alias_wins_and_the_rest_are_extras(read, vocabularies):
    table = read("Meaning,Word,Back,,Note,Note\na,b,c,d,,e")
    mapping, (row,) = table.map(vocabularies["card"]), table
    assert mapping.values(row) == {"front": "b", "back": "c", "tags": ""}
    assert mapping.extras(row) == {"Meaning": "a", "Column 4": "d", "Note (2)": "e"}


def test_the_user_maps_by_name_or_number_and_can_unmap(read, vocabularies):
    columns = parse_overrides(["front=vraag", "Back = 1", "tags="])
    table = read("Lijst\nAntwoord,Vraag,Tags\na,b,c", columns=columns)
    assert table.map(vocabularies["card"]).indexes == {"front": 1, "back": 0}


@pytest.mark.parametrize(
    ("flag", "message"),
    [("front", "KEY=COLUMN"), ("side=1", "front, back, tags"), ("front=9", "are Word, Back")],
)
def test_a_wrong_override_lists_the_choices(read, vocabularies, flag, message):
    with pytest.raises(HardwayError, match=message):
        read("Word,Back\na,b", columns=parse_overrides([flag])).map(vocabularies["card"])


def test_a_missing_column_is_named_with_the_fix(read, vocabularies):
    with pytest.raises(HardwayError, match=r"Wrong answer .* --map mistake=COLUMN"):
        read("Question,Answer\na,b").map(vocabularies["mistake"]).require()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Question,Answer,Subject\na,b,c", "card"),
        ("Question,My answer,Answer,Tags\na,b,c,d", "mistake"),
        ("cat,Katze\ndog,Hund", "card"),
    ],
)
def test_the_header_tells_what_kind_of_table_it_is(read, vocabularies, text, kind):
    best, fit = read(text).rank(vocabularies)[0]
    assert best == kind
    assert fit >= 1
