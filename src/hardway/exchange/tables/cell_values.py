"""A workbook's cell as the text that its author saw."""

import locale
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache

from hardway.exchange.tables.dates import from_serial
from hardway.exchange.tables.escapes import unescape_xml

# The formats that a workbook names by number alone. 14 and 22 follow the settings of whichever
# computer opens it, so they are written in the one order that nobody misreads.
BUILT_IN_FORMATS = {
    number: code
    for code, numbers in {
        "0": [1],
        "0.00": [2],
        "#,##0": [3],
        "#,##0.00": [4],
        "$#,##0;($#,##0)": [5, 6, 42],
        "$#,##0.00;($#,##0.00)": [7, 8, 44],
        "0%": [9],
        "0.00%": [10],
        "0.00E+00": [11],
        "# ?/?": [12],
        "# ??/??": [13],
        "yyyy-mm-dd": [14, 30],
        "d-mmm-yy": [15],
        "d-mmm": [16],
        "mmm-yy": [17],
        "h:mm AM/PM": [18, 34],
        "h:mm:ss AM/PM": [19, 35],
        "h:mm": [20, 32],
        "h:mm:ss": [21, 33],
        "yyyy-mm-dd h:mm": [22],
        'yyyy"年"m"月"': [27, 36, 50, 52, 55, 57],
        'm"月"d"日"': [28, 29, 51, 53, 54, 56, 58],
        'yyyy"年"m"月"d"日"': [31],
        "#,##0;(#,##0)": [37, 38, 41],
        "#,##0.00;(#,##0.00)": [39, 40, 43],
        "mm:ss": [45],
        "[h]:mm:ss": [46],
        "mm:ss.0": [47],
        "##0.0E+0": [48],
    }.items()
    for number in numbers
}
LONGEST_FORMAT = 255  # Excel's own limit

_DAYS_1900_TO_1904 = 1462
_LITERAL = r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]'
_DECORATION = re.compile(rf"{_LITERAL}|general|am/pm|e[+-]", re.IGNORECASE)
_LOCAL_PART = re.compile(rf"{_LITERAL}|(\.(?!0)|m{{3,}}|d{{3,}}|a{{3,}}|g+e+)", re.IGNORECASE)
_LOCALE = re.compile(r"\[\$-(?:[0-9a-f]*?([0-9a-f]{3,4})|([a-z]{2})-[a-z]{2})[\],]", re.IGNORECASE)
_PICTURE_FORMULA = re.compile(r'(?:_xlfn\.)?(DISPIMG|IMAGE)\("([^"]+)"')


@dataclass(frozen=True)
class Lookups:
    """What cells refer to elsewhere in their workbook."""

    strings: Sequence[str]
    formats: Mapping[str, str]
    pictures: Mapping[str, str]
    from_1904: bool


def cell_text(
    cell: Mapping[str, str], texts: Mapping[str, str], lookups: Lookups
) -> tuple[str, str]:
    """What is shown, and the number or ISO date behind it if there is a format.

    `cell` has the attributes, and `texts` the inline text, value and formula.
    """
    kind, value, formula = cell.get("t", "n"), texts.get("v", ""), texts.get("f", "")
    if picture := ("vm" in cell or formula) and _picture(cell, formula, lookups):
        return picture, ""
    code = lookups.formats.get(cell.get("s", "0"), "")
    if "t" in texts or kind == "str":
        return _text(unescape_xml(texts.get("t", value)), code), ""
    if formula and value in ("", "#NAME?"):
        return f"={formula}", ""  # Never calculated, or text such as "=x+1" taken for a formula.
    if not value or (kind == "e" and (formula or "vm" in cell)):
        return "", ""
    if kind == "s":
        return _text(lookups.strings[int(value)], code), ""
    if kind == "b":
        return "TRUE" if value in ("1", "true") else "FALSE", ""
    try:
        return _number(value, code, lookups.from_1904) if kind == "n" else (value, "")
    except (ValueError, ArithmeticError):
        return value, ""


def plain_number(number: float) -> str:
    digits = f"{number:.15G}"  # Excel keeps 15, which hides the binary noise in 0.1 + 0.2.
    return f"{Decimal(digits):f}" if 1e-9 <= abs(number) < 1 else digits


def plain_moment(moment: datetime) -> str:
    return str(moment.date() if moment.time() == time() else moment)


def _picture(cell: Mapping[str, str], formula: str, lookups: Lookups) -> str | None:
    if call := _PICTURE_FORMULA.match(formula):
        return f"![]({call[2]})" if call[1] == "IMAGE" else lookups.pictures.get(call[2])
    return lookups.pictures.get(cell.get("vm", ""))


def _text(text: str, code: str) -> str:
    return _formatted(text, code) if text and '"' in code and "@" in code else text


@lru_cache(maxsize=4096)  # Formatting is slow, and a column repeats its dates.
def _number(value: str, code: str, from_1904: bool) -> tuple[str, str]:
    number = float(value)
    exact = value if value.isdigit() else plain_number(number)
    if code.lower() in ("", "general", "@"):
        return exact, ""
    if _is_of_time(code):
        moment = from_serial(number + _DAYS_1900_TO_1904 * from_1904)
        exact, code = plain_moment(moment), _localised(code, moment)
    # Spaces only align digits. A format may also hide its cell, or fill it with #.
    shown = " ".join(_formatted(number, code, from_1904).split())
    return shown if shown.strip("#") else exact, exact


def _formatted(value: float | str, code: str, from_1904: bool = False) -> str:
    from xlfmt import format_value

    return str(format_value(value, code, from_1904))


@lru_cache(maxsize=256)
def _is_of_time(code: str) -> bool:
    return bool(re.search("[ymdhs]|aaa", _DECORATION.sub("", code), re.IGNORECASE))


def _localised(code: str, moment: datetime) -> str:
    """xlfmt knows only English names, and drops the full stops of 01.03.2027."""

    def literal(found: re.Match[str]) -> str:
        part = (found[1] or "").lower()
        if part in ("", "."):
            return '"."' if part else found[0]
        if part[0] == "g":
            return "yyyy"  # for the year of a Japanese era
        from babel import dates

        names = dates.get_month_names if part[0] == "m" else dates.get_day_names
        named = names(
            "abbreviated" if len(part) == 3 else "wide",
            "format" if "d" in code.lower() else "stand-alone",  # марта, but март
            _language(code) or ("zh" if part[0] == "a" else "en"),
        )
        return f'"{named[moment.month if part[0] == "m" else moment.weekday()]}"'

    return _LOCAL_PART.sub(literal, code.replace("上午/下午", "AM/PM "))


@lru_cache(maxsize=256)
def _language(code: str) -> str | None:
    from babel.localedata import exists

    if not (tag := _LOCALE.search(code)):
        return None
    name = (tag[2] or locale.windows_locale.get(int(tag[1], 16), "")).partition("_")[0].lower()
    return name if name and exists(name) else None
