import contextlib
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardway.base.errors import HardwayError
from hardway.exchange.tables import DateReader, settle_dates


def days(*column, order=None):
    reader = settle_dates(enumerate(column, 2), order)
    return [reader.day(text) for text in column]


@pytest.mark.parametrize(
    "text",
    [
        *("2027-03-01", "2027-03-01T23:30:00-08:00", "2027-03-01 09:30", "2027/3/1", "2027.3.1"),
        *("2027年3月1日", "２０２７年３月１日 星期一", "2027/3/1 下午3:05", "2027/03/01(月)"),
        *("1 Mar 2027", "March 1st, 2027", "01-MAR-27", "Monday, the 1st of March 2027"),
        *("Mon, 01 Mar 2027 09:30:00 GMT", "Mar. 1, 2027 at 9:30 p.m.", "01.03.2027", "1.3.27"),
        *("20270301", "20270301093000", "46447", "46447.75", "1803893400", "1803893400000"),
    ],
)
def test_the_usual_spellings(text):
    assert days(text) == [date(2027, 3, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "Mar 1, 2027 9:30 PM GMT+8",
        "2027-03-01T13:30Z",
        "1/3/2027 9:30 pm +08:00",
        "2027-03-01 13:30:00.000 UTC",
    ],
)
def test_times_and_zones_are_kept(text):
    assert DateReader("dmy").moment(text) == datetime(2027, 3, 1, 13, 30, tzinfo=UTC)


def test_one_telling_date_settles_the_column():
    assert days("1/3/27", "", "13/3/27") == [date(2027, 3, 1), None, date(2027, 3, 13)]
    assert days("1/3/2027", "3/13/2027")[0] == date(2027, 1, 3)


def test_an_ambiguous_column_names_the_row_the_value_and_the_fix(read):
    table = read("Question,Date\na,3/3/2027\nb,01/03/2027\n")
    with pytest.raises(HardwayError, match=r"01/03/2027 in row 3 .* --date-order"):
        table.dates(1)
    assert table.dates(1, "mdy").day("01/03/2027") == date(2027, 1, 3)


def test_a_column_in_both_orders_is_refused():
    with pytest.raises(HardwayError, match="Row 2 has the day first"):
        days("13/3/2027", "3/13/2027")


@pytest.mark.parametrize(
    "text",
    [
        *("soon", "2027", "3", "2027-02-30", "March 2027", "1 Ju 2027", "1 March", "9:30"),
        *("1 Mar 2027 9:30 CST", "1/3/27 or 2/3/27", "1/3 27"),
    ],
)
def test_what_is_no_date_is_never_made_one(text):
    with pytest.raises(HardwayError, match="is not a date"):
        days(text)


@given(st.text("0123/-.: TZ+mar年月日", max_size=24))
def test_any_text_gives_a_date_or_a_sentence(text):
    with contextlib.suppress(HardwayError):
        assert isinstance(days(text)[0], date) or not text.strip()
