"""What every kind of file is read into: numbered rows of text, with no header chosen yet."""

import unicodedata
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_COLUMNS, MAX_FIELD_CHARS, MEGABYTE

TagSeparator: TypeAlias = Literal["comma", "space"]

_HEAD_ROWS = 200
_HEAD_CHARS = 2_000_000


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices. Whatever is left out is worked out from the file."""

    encoding: str | None = None
    separator: str | None = None
    """Any text, `\\t`, or a name such as `tab` or `semicolon`."""
    row_separator: str | None = None
    split_once: bool = False
    """Only a row's first separator counts, as in Quizlet's unquoted exports."""
    sheet: str | None = None
    """A name, or a number from 1."""
    header_row: int | None = None
    """A row number, or 0 for no header."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """By key: a header name, a column number from 1, or "" to leave the key unmapped."""
    tag_separator: TagSeparator | None = None
    """Commas and semicolons always separate tags; this says whether spaces do too."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it: from 1, counting blank rows, and a multi-line row once."""
    cells: list[str]
    problem: HardwayError | None = None
    """Why the cells cannot be trusted. Skip the row, and tell the user this."""
    exact: Mapping[int, str] = MappingProxyType({})
    """By column: the number or ISO date behind a workbook's cell, where its format hides it."""
    sheet: str = ""
    """Named when several sheets are read."""

    @property
    def place(self) -> int | str:
        return f"{self.sheet}:{self.number}" if self.sheet else self.number


Rows = Generator[Row, None, None]


@dataclass(frozen=True)
class Sheet:
    rows: Callable[[], Rows]
    """Reads the file afresh at each call."""
    name: str | None = None
    hidden: bool = False
    encoding: str | None = None
    separator: str | None = None
    directives: Mapping[str, str] = field(default_factory=dict)
    verbatim: bool = False
    """Hardway wrote the file, so every space and every row is meant."""
    count_lines: Callable[[], int] | None = None
    values_only: bool = False
    """Number formats, superscripts and pictures were not read."""
    other_drawings: int = 0
    """How many charts, shapes and text boxes lie over it."""

    def head(self) -> list[Row]:
        """The first rows that hold anything: enough to judge the layout by."""
        head, size = [], 0
        with closing(self.rows()) as rows:
            for row in islice((row for row in rows if filled(row)), _HEAD_ROWS):
                head.append(row)
                size += sum(map(len, row.cells))
                if size > _HEAD_CHARS:
                    break
        return head


def filled(row: Row) -> list[str]:
    return [text for cell in row.cells if (text := cell.strip())]


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def filled_down(rows: Iterator[Row], merges: Mapping[int, Mapping[int, int]]) -> Iterator[Row]:
    """A cell merged down several rows, such as a subject, belongs to each of them.

    `merges` has, by row, the columns where a merge starts and the last row that it reaches.
    """
    carried: dict[int, tuple[Row, int]] = {}
    for row in rows:
        cells = row.cells
        for column, (top, last_row) in carried.items():
            if row.number <= last_row and not any(cells[column : column + 1]):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = top.cells[column]
                if column in top.exact:
                    row = row._replace(exact={**row.exact, column: top.exact[column]})
        for column, last_row in merges.get(row.number, {}).items():
            if column < len(cells):
                carried[column] = row._replace(cells=cells.copy()), last_row
        yield row


def damaged(path: Path) -> HardwayError:
    return HardwayError(
        "{name} is damaged or cut short; download or save it again.", name=path.name
    )


def encrypted() -> HardwayError:
    return HardwayError("This workbook is encrypted; save a copy without its password.")


def too_large(limit: int) -> HardwayError:
    return HardwayError(
        "This workbook unpacks to more than the limit of {limit} MB; split it.",
        limit=limit // MEGABYTE,
    )


def too_long(row: int) -> HardwayError:
    return HardwayError(
        "Row {row} has a cell longer than the limit of {limit:,} characters.",
        row=row,
        limit=MAX_FIELD_CHARS,
    )


def too_wide(row: int) -> HardwayError:
    return HardwayError(
        "Row {row} has more than the limit of {limit:,} columns.", row=row, limit=MAX_COLUMNS
    )
