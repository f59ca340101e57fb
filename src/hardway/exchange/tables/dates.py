"""Dates in their usual spellings. Day-first or month-first is settled for a whole column."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal, TypeAlias

from hardway.base.errors import HardwayError

DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_LONGEST = 80
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|\(?(星期|周|週)\w\)?|\([^\W\d]\)")
_TIME = re.compile(
    r"(?:t|\bat )?(?P<before>上午|下午|午前|午後)? ?(?<!\d)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)? ?(?P<after>[ap])?(?:\.?m\.?)? ?"
    r"(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/. ]) ?(\d\d?) ?\2 ?(\d{1,4})\.?")
_EAST_ASIAN = re.compile(r"(\d{4}|\d\d) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日号號일]?")
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\b(of|the)\b")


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
        except (ValueError, OverflowError):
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
        if text[:4].isdigit():
            continue
        day_first, month_first = _attempt(text, "dmy"), _attempt(text, "mdy")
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


def _attempt(text: str, order: DateOrder) -> date | None:
    try:
        return _parse(text, order)
    except (ValueError, OverflowError):
        return None


def _parse(text: str, order: DateOrder) -> date:
    if len(text) > _LONGEST:
        raise ValueError(text)
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return _from_number(text.replace(",", "."))
    if re.match(r"\d{4}-\d\d-\d\dT\d\d|\d{8}T", text):
        return datetime.fromisoformat(text.removesuffix(" UTC"))
    text = _WEEKDAY.sub("", text.lower()).strip(", ")
    if clock := _TIME.search(text):
        return datetime.combine(_date(text[: clock.start()].strip(", "), order), _time(clock))
    return _date(text, order)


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


def _date(text: str, order: DateOrder) -> date:
    if found := _EAST_ASIAN.fullmatch(text):
        year, month, day = found.groups()
    elif found := _NUMERIC.fullmatch(text):
        first, _, second, third = found.groups()
        if len(first) == 4 or order == "ymd":
            year, month, day = first, second, third
        else:
            year = third
            day, month = (first, second) if order == "dmy" else (second, first)
    else:
        year, month, day = _with_month_name(text)
    if len(year) == 2:
        year = ("20" if int(year) < 69 else "19") + year  # The POSIX pivot.
    if len(year) != 4:
        raise ValueError(text)
    return date(int(year), int(month), int(day))


def _with_month_name(text: str) -> tuple[str, str, str]:
    text = _FILLER.sub("", text)
    (word,) = re.findall(r"[^\W\d]+", text)
    (month,) = (number for number, name in enumerate(_MONTHS, 1) if name.startswith(word))
    first, last = re.findall(r"\d+", text)
    return (first, str(month), last) if len(first) == 4 else (last, str(month), first)


def _time(clock: re.Match[str]) -> time:
    hour, zone = int(clock["hour"]), UTC if clock["utc"] else None
    if (half := clock["before"] or clock["after"]) and hour <= 12:
        hour = hour % 12 + (12 if half in ("p", "下午", "午後") else 0)
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond, zone)
