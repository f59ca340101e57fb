"""Dates in their usual spellings. Day-first or month-first is settled for a whole column."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal, TypeAlias

from hardway.base.errors import HardwayError

DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]

_LONGEST = 80
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|\(?(星期|周|週)\w\)?|\([^\W\d]\)")
_THEN_A_TIME = r"(?=$|\D{1,6}\d\d?:\d)"
_NUMERIC = re.compile(rf"\d{{1,4}} ?([-/. ]) ?\d\d? ?\1 ?\d{{1,4}}\.?{_THEN_A_TIME}")
_EAST_ASIAN = re.compile(r"(\d{4}|\d\d) ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日号號일]?")
# What dateutil does not know, as it would have it. It takes GMT+8 for eight hours behind.
_RESPELT = {
    r"(?:上午|午前) ?([\d:]+)": r" \1 am ",
    r"(?:下午|午後) ?([\d:]+)": r" \1 pm ",
    r"(?<=[\d ][ap])\.m\.?": "m",
    r"\b((?:1[3-9]|2\d):[\d:]+) ?pm": r"\1",
    r"\bthe\b|(?:gmt|utc) ?(?=[+-])": " ",
}


@dataclass(frozen=True)
class DateReader:
    """Reads one column's cells. A blank is None, and anything but a date raises."""

    order: DateOrder = "dmy"

    def day(self, text: str) -> date | None:
        """The date as written, whatever time and zone follow it."""
        moment = self.moment(text)
        return moment.date() if isinstance(moment, datetime) else moment

    def moment(self, text: str) -> date | datetime | None:
        """A datetime if the cell has a time, which is aware if the cell has a zone."""
        if not text.strip():
            return None
        try:
            return _parse(text, self.order)
        except (ValueError, ArithmeticError):
            raise HardwayError(
                "{value!r} is not a date; write it like 2027-03-01.", value=text[:_LONGEST]
            ) from None


def settle_dates(cells: Iterable[tuple[int, str]], order: DateOrder | None = None) -> DateReader:
    """A reader for a column, given its row numbers and cells. It never guesses the order."""
    if order:
        return DateReader(order)
    proof: dict[DateOrder, tuple[int, str]] = {}
    doubt = None
    for row, text in cells:
        if text[:4].isdigit() or not (found := _NUMERIC.match(_tidy(text[:_LONGEST]))):
            continue
        day_first, month_first = _attempt(found, "dmy"), _attempt(found, "mdy")
        if day_first and month_first:
            # Wherever dates are written with full stops, the day comes first.
            if day_first != month_first and not re.match(r"\d+\.", text):
                doubt = doubt or (row, text)
        elif day_first or month_first:
            proof.setdefault("dmy" if day_first else "mdy", (row, text))
    if len(proof) == 2:
        raise HardwayError(
            "Row {row} has the day first ({value}) but row {other_row} the month ({other_value}); "
            "correct one, or choose with --date-order dmy or mdy.",
            row=proof["dmy"][0],
            value=proof["dmy"][1],
            other_row=proof["mdy"][0],
            other_value=proof["mdy"][1],
        )
    if doubt and not proof:
        raise HardwayError(
            "The date {value} in row {row} could have the day or the month first; "
            "choose with --date-order dmy or mdy.",
            row=doubt[0],
            value=doubt[1],
        )
    return DateReader(next(iter(proof), "dmy"))


def from_serial(days: float) -> datetime:
    """A spreadsheet's day number, to the second. It counts a 29 February 1900 that never was."""
    epoch = date(1899, 12, 31 if days < 60 else 30)
    return datetime.combine(epoch, time()) + timedelta(seconds=round(days * 86400))


def _attempt(found: re.Match[str], order: DateOrder) -> date | None:
    try:
        return _in_order(found, order)
    except ValueError:
        return None


def _tidy(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    return _WEEKDAY.sub("", spaced).strip(", ")


def _parse(text: str, order: DateOrder) -> date:
    if len(text) > _LONGEST:
        raise ValueError(text)
    text = _tidy(text)
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return _from_number(text.replace(",", "."))
    if re.match(r"\d{4}-\d\d-\d\d[t ]\d\d:|\d{8}t", text):
        with suppress(ValueError):
            return datetime.fromisoformat(text.upper())
    # dateutil would swap a day and month that do not fit the column's order, so it gets neither.
    if found := _EAST_ASIAN.match(text) or _NUMERIC.match(text):
        day, rest = _in_order(found, order), text[found.end() :]
        if not rest:
            return day
        moment = _completed(rest, datetime.combine(day, time()))
        is_whole = ":" in rest and moment.date() == day
    elif re.match(r"\d\d?\W+\d", text):
        raise ValueError(text)
    else:
        # Whatever the text leaves out comes from the default, and so differs between these.
        moment, other = (_completed(text, datetime.combine(date(n, n, n), time())) for n in (1, 3))
        is_whole = moment == other and moment.year >= 1000
        if str(moment.year) not in text:
            moment = moment.replace(year=_full_year(moment.year % 100))
    if not is_whole:
        raise ValueError(text)
    return moment if ":" in text else moment.date()


def _completed(text: str, default: datetime) -> datetime:
    from dateutil import parser

    for pattern, usual in _RESPELT.items():
        text = re.sub(pattern, usual, text)
    return parser.parse(text.upper(), default=default, tzinfos=_zone)


def _zone(name: str | None, seconds: int | None) -> timezone | None:
    """A name such as CST stands for several zones."""
    if name and seconds is None:
        raise ValueError(name)
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _from_number(text: str) -> date:
    """Told apart by length. Shorter numbers are years or counts, never serials of our time."""
    number = float(text)
    match len(text.partition(".")[0]):
        case 5:
            return from_serial(number).date() if number.is_integer() else from_serial(number)
        case 8 if text.startswith(("19", "20")):
            return date.fromisoformat(text[:8])
        case 10:
            return datetime.fromtimestamp(number, UTC)
        case 13:
            return datetime.fromtimestamp(number / 1000, UTC)
        case 12 | 14 if text.startswith(("19", "20")):
            return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
    raise ValueError(text)


def _in_order(found: re.Match[str], order: DateOrder) -> date:
    year, month, day = first, second, third = re.findall(r"\d+", found[0])
    if found.re is _NUMERIC and len(first) != 4 and order != "ymd":
        day, month, year = (first, second, third) if order == "dmy" else (second, first, third)
    if len(year) not in (2, 4):
        raise ValueError(year)
    return date(int(year) if len(year) == 4 else _full_year(int(year)), int(month), int(day))


def _full_year(last_digits: int) -> int:
    return last_digits + (2000 if last_digits < 69 else 1900)  # as POSIX has it
