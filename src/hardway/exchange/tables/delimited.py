"""A text file as a sheet: its encoding, the directives at its top, and its separator."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import TextIO

from hardway.base.charsets import open_file, read_file
from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_FIELD_CHARS, MAX_TABLE_BYTES
from hardway.exchange.tables.sheet import ReadOptions, Row, Rows, Sheet, filled, too_long
from hardway.exchange.tables.splitter import Splitter

_MAX_LINE_CHARS = 8 * MAX_FIELD_CHARS
_BLOCK_LINES = 4096
_SEPARATORS = ("\t", ",", ";", "|", "，", "；", " - ")
_NAMES = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_DIRECTIVE = re.compile(
    r"#(separator|html|tags|columns|deck|notetype|if matches|match scope"
    r"|(?:tags|deck|notetype|guid) column):(.*)",
    re.IGNORECASE,
)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_CODE_FENCE = re.compile(r"```\w*\s*")
# `write_csv` quotes its first cell needlessly and not its second, which nothing else does.
_OUR_START = re.compile(rb'\xef\xbb\xbf"[^",;\t\r\n]*"([,\t])[^"]')


def text_sheet(path: Path, options: ReadOptions, known: Callable[[list[str]], int]) -> Sheet:
    """`known` counts the column names that the caller recognises among a row's cells."""
    with open_file(path, MAX_TABLE_BYTES) as file:
        ours = _OUR_START.match(file.read(1024))
    encoding = read_file(path, options.encoding, MAX_TABLE_BYTES).encoding
    with path.open(encoding=encoding) as text:
        directives, skipped, first_number = _preamble(_lines(text))
    stated = options.separator or directives.get("separator") or (ours and ours[1].decode())

    def rows(separator: str) -> Rows:
        with path.open(encoding=encoding, newline="" if ours else None) as text:
            lines: Iterator[str] = islice(_lines(text), skipped, None)
            if not ours:
                lines = map(partial(unicodedata.normalize, "NFC"), lines)
            if options.row_separator:
                lines = _resplit(lines, _spelled(options.row_separator))
            if options.row_separator or options.split_once:
                yield from _unquoted_rows(lines, separator, first_number, options.split_once)
            else:
                yield from Splitter(lines, separator, verbatim=bool(ours)).rows(first_number)

    sheets = [
        Sheet(partial(rows, separator), encoding=encoding, separator=separator)
        for separator in ([_spelled(stated)] if stated else _SEPARATORS)
    ]
    sheet = sheets[0] if stated else _best_split(sheets, known)
    count_lines = partial(_count_lines, path)
    return replace(sheet, directives=directives, verbatim=bool(ours), count_lines=count_lines)


def _count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b""))


def _spelled(separator: str) -> str:
    named = _NAMES.get(separator.strip().lower())
    return named or re.sub(r"(\\r)?\\n|\r\n", "\n", separator.replace("\\t", "\t"))


def _lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, _MAX_LINE_CHARS), ""), 1):
        if len(line) == _MAX_LINE_CHARS:
            raise too_long(number)
        yield line.lstrip("\ufeff") or "\n"  # Joined files have a byte-order mark each.


def _preamble(lines: Iterator[str]) -> tuple[dict[str, str], int, int]:
    """The directives, how many lines come before the table, and its first row's number."""
    directives, skipped, number = {}, 0, 1
    for line in lines:
        text = line.rstrip("\n")
        if hint := _EXCEL_HINT.fullmatch(text):
            directives["separator"] = hint[1]
            number -= 1  # Excel hides this line.
        elif directive := _DIRECTIVE.fullmatch(text):
            name, value = directive[1].lower(), directive[2]
            # A spreadsheet pads these lines with separators when it saves them.
            directives[name] = value if name == "columns" else value.strip("\t,; ") or value[:1]
        elif not _CODE_FENCE.fullmatch(text):
            break
        skipped += 1
        number += 1
    return directives, skipped, number


def _resplit(lines: Iterator[str], row_separator: str) -> Iterator[str]:
    pending = ""
    for number, block in _blocks(lines):
        *whole, pending = (pending + block).split(row_separator)
        yield from whole
        if len(pending) > MAX_FIELD_CHARS:
            raise too_long(number)
    yield pending


def _blocks(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Many lines at a time, so that a long row is not copied once for each of its lines."""
    for index, block in enumerate(iter(lambda: "".join(islice(lines, _BLOCK_LINES)), "")):
        yield index * _BLOCK_LINES + 1, block


def _unquoted_rows(lines: Iterator[str], separator: str, first: int, split_once: bool) -> Rows:
    for number, line in enumerate(lines, first):
        cells = line.strip("\r\n").split(separator, 1 if split_once else -1)
        if max(map(len, cells)) > MAX_FIELD_CHARS:
            raise too_long(number)
        yield Row(number, cells)


def _best_split(sheets: list[Sheet], known: Callable[[list[str]], int]) -> Sheet:
    ranked, refusal = [], None
    for sheet in sheets:
        try:
            if score := _split_score(sheet, known):
                ranked.append((score, sheet))
        except HardwayError as error:
            refusal = error  # The wrong separator can make one cell of a long row.
    if not ranked:
        if refusal:
            raise refusal
        return min(sheets, key=lambda sheet: len(sheet.head()))  # Bare commas are no column.
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    (score, best), *others = ranked
    if others and others[0][0] == score and not score[0]:
        raise HardwayError(
            "Both {first!r} and {second!r} could separate this file's columns; "
            "say which with --separator.",
            first=best.separator,
            second=others[0][1].separator,
        )
    return best


def _split_score(sheet: Sheet, known: Callable[[list[str]], int]) -> tuple[float, ...] | None:
    """Higher for a likelier separator, and None for one that makes no table."""
    head = sheet.head()
    split = [row for row in head if len(row.cells) > 1]
    if not split:
        return None
    names = max(known(row.cells) for row in split[:30])
    # Title rows lie above the first split row, and do not count against the separator.
    body = len(head) - min(head.index(split[0]), len(split))
    if names < 2 and len(split) <= body / 2:
        return None
    width, regular = Counter(len(row.cells) for row in split).most_common(1)[0]
    cut_quotes = sum(any(cell.count('"') % 2 for cell in filled(row)) for row in split)
    prose = sum(map(_reads_as_prose, split)) if sheet.separator != " - " else len(split)
    evidence = len(split) + regular - cut_quotes - 0.75 * prose
    if sheet.separator == "\t":  # Nobody types tabs in a sentence, so ragged rows count in full.
        evidence = 2.1 * len(split) - cut_quotes / 2
    elif sheet.separator in ("，", "；"):
        evidence *= 0.7
    return names if names > 1 else 0, evidence / (body + len(head)), width


def _reads_as_prose(row: Row) -> bool:
    """Whether the row was split in a sentence, or at a decimal comma."""
    return any(
        right.startswith(" ") or (right[:1].isdigit() and re.search(r";-?[\d.]+$", left[-20:]))
        for left, right in pairwise(row.cells)
    )
