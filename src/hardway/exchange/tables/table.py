"""A table whose layout is settled, and its rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_ROWS
from hardway.exchange.tables.columns import (
    ColumnMapping,
    Vocabulary,
    match_names,
    resolve_overrides,
)
from hardway.exchange.tables.dates import DateOrder, DateReader, settle_dates
from hardway.exchange.tables.escapes import rejoin, unguard, unguard_cautiously
from hardway.exchange.tables.sheet import Row, Sheet

K = TypeVar("K")

_UNNAMED_SHEET = re.compile(r"(sheet|feuil(le)?|tabelle|hoja|foglio|лист|工作表|シート) ?\d*", re.I)
_RULE = re.compile(r"```|:?-{3,}:?|={3,}")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|(合计|合計|总计|總計|小计|小計)[:：]?", re.I)
_FOOTER = re.compile(r"(generated|exported|printed) (on|by|at|from)\b|page \d+ of \d|©|制表", re.I)
_FIGURE = re.compile(r"[-\d\s.,%]+|=.*")
_NOTE = re.compile(r"[(\[（].*[)\]）]|-")
# One quick test, so that ordinary rows are spared the patterns above.
_MAYBE_NOT_DATA = re.compile(f"{_RULE.pattern}|{_TOTAL.pattern}|{_FOOTER.pattern}|[-(\\[（]", re.I)


@dataclass(frozen=True)
class Table:
    """Iterate for the rows below the header, as often as needed; each pass reads the file again.

    Cells are trimmed, rows are at least as long as `header`, and blank rows are left out.
    """

    sheet: Sheet
    """Its `name`, `encoding`, `separator` and `directives` are for the preview."""
    header: tuple[str, ...]
    """Distinct names, with `Column 3` for a column that has none."""
    header_row: Row | None
    has_header: bool
    """True also when the names come from Anki's `#columns:` line."""
    title_rows: frozenset[int]
    """With no header to end them, titles cannot be told from data, so they get a `problem`."""
    in_use: tuple[int, ...]
    """The indexes of the columns that hold anything in the first rows."""
    max_cells: int | None
    """A longer row was split in the wrong place. None where that cannot happen."""
    overrides: Mapping[str, str]
    numbering: int | None = None
    """The index of a first column that only counts the rows."""
    label: str = ""
    """The sheet's name, when it is one of several that are read."""

    @property
    def tags(self) -> list[str]:
        """For every row: those of Anki's `#tags:` line, and a sheet's name that says something."""
        named = [self.label] if self.label and not _UNNAMED_SHEET.fullmatch(self.label) else []
        return self.sheet.directives.get("tags", "").split() + named

    def map(self, vocabulary: Vocabulary) -> ColumnMapping:
        """The user's choices, then Anki's `#tags column:` lines, then names or positions."""
        chosen = self._directed(vocabulary)
        overrides = resolve_overrides(self.overrides, self.header, vocabulary)
        chosen = {key: at for key, at in chosen.items() if at not in overrides.values()} | overrides
        rest = [column for column in vocabulary if column.key not in chosen]
        taken = set(chosen.values())
        if self.has_header:
            names = ["" if index in taken else name for index, name in enumerate(self.header)]
            indexes = match_names(names, rest)
        else:
            reserved = {*self._directives().values(), self.numbering}
            places = dict(enumerate(index for index in self.in_use if index not in reserved))
            indexes = {c.key: places[c.position] for c in rest if c.position in places}
            indexes = {key: index for key, index in indexes.items() if index not in taken}
        indexes |= {key: index for key, index in chosen.items() if index is not None}
        return ColumnMapping(vocabulary, self.header, indexes)

    def rank(self, vocabularies: Mapping[K, Vocabulary]) -> list[tuple[K, float]]:
        """Each vocabulary's fit, best first. From 1 up, it has every column that it requires."""
        fits = [(kind, self._fit(vocabulary)) for kind, vocabulary in vocabularies.items()]
        return sorted(fits, key=lambda fit: -fit[1])

    def dates(self, index: int | list[int] | None, order: DateOrder | None = None) -> DateReader:
        """A reader for the dates of a column or several. Without `order`, this takes a pass."""
        if not (indexes := [index] if isinstance(index, int) else index):
            return DateReader()
        cells = ((row.number, row.cells[at]) for row in self if not row.problem for at in indexes)
        return settle_dates(cells, order)

    def estimate_rows(self) -> int | None:
        """Roughly how many rows there are, for a progress bar. Only text files can tell."""
        return self.sheet.count_lines() if self.sheet.count_lines else None

    def __iter__(self) -> Iterator[Row]:
        width, max_cells = len(self.header), self.max_cells
        start, names = 0, None
        if self.header_row:
            start = self.header_row.number
            names = (self._cleaned(self.header_row.cells) + [""] * width)[:width]
        with closing(self.sheet.rows()) as rows:
            seen = 0
            for count, (number, raw, problem, exact, _) in enumerate(rows):
                if count > MAX_ROWS:
                    raise HardwayError(
                        "The table has more than the limit of {limit:,} rows; split it.",
                        limit=MAX_ROWS,
                    )
                if len(raw) > width:
                    raw = rejoin(raw, width)
                cells = self._cleaned(raw)
                first = next(filter(None, cells), None)
                if number <= start or not first:
                    continue
                if number in self.title_rows:
                    problem = HardwayError("This row is a title above the table.")
                elif max_cells and len(raw) > max_cells:
                    problem = problem or self._overflow(raw)
                if len(cells) != width:
                    cells = _resized(cells, width)
                if not self.sheet.verbatim and (cells == names or _MAYBE_NOT_DATA.match(first)):
                    if cells == names or all(map(_RULE.fullmatch, filter(None, cells))):
                        continue
                    problem = problem or self._not_data(number, cells, seen)
                seen += 1
                yield Row(number, cells, problem, exact, self.label)

    def _cleaned(self, raw: list[str]) -> list[str]:
        if self.sheet.verbatim:
            return list(map(unguard, raw)) if self.sheet.separator else raw
        cells = list(map(str.strip, raw))
        text = "".join(cells)
        if "\0" in text or "\x1a" in text:  # Padding, and the end mark of DOS files.
            cells = [cell.replace("\0", "").strip("\x1a ") for cell in cells]
        return list(map(unguard_cautiously, cells)) if "'" in text else cells

    def _overflow(self, raw: list[str]) -> HardwayError | None:
        # Empty cells at the end are harmless, unless a comma in a sentence pushed them there.
        spaced = [cell.startswith(" ") for cell in raw[1:] if cell.strip()]
        mid_sentence = any(spaced) and not all(spaced)
        if not mid_sentence and not "".join(raw[len(self.header) :]).strip():
            return None
        return HardwayError(
            "This row has {count} cells where the table has {width}; "
            "put quotes around text that contains {separator!r}.",
            count=len(raw),
            width=self.max_cells,
            separator=self.sheet.separator,
        )

    def _not_data(self, number: int, cells: list[str], above: int) -> HardwayError | None:
        texts = list(filter(None, cells))
        if len(texts) == 1 and _FOOTER.match(texts[0]):
            return HardwayError("This row is a footer.")
        if not self.header_row:
            return None
        if _is_total(cells, above):
            return HardwayError("This row holds totals.")
        below_header = number == self.header_row.number + 1 and len(self.header) > 2
        if below_header and all(map(_NOTE.fullmatch, texts)):
            return HardwayError("This row holds notes on the columns.")
        return None

    def _directives(self) -> dict[str, int]:
        """Column indexes from lines such as `#tags column:3`."""
        numbers = {str(index + 1): index for index in range(len(self.header))}
        return {
            name.removesuffix(" column"): numbers[value]
            for name, value in self.sheet.directives.items()
            if name.endswith(" column") and value in numbers
        }

    def _directed(self, vocabulary: Vocabulary) -> dict[str, int | None]:
        directives = self._directives()
        indexes = list(directives.values())
        return {key: indexes[at] for key, at in match_names(list(directives), vocabulary).items()}

    def _fit(self, vocabulary: Vocabulary) -> float:
        try:
            mapping = self.map(vocabulary)
        except HardwayError:
            return 0.0  # The user mapped a field that this vocabulary lacks.
        required = sum(column.required for column in vocabulary)
        explained = len(set(mapping.indexes.values())) / len(self.header)
        if mapping.missing:
            return (required - len(mapping.missing) + explained) / (required + 1)
        # Of two that map as many columns, the one with more required columns wins.
        return 1 + explained + required / 1000 if mapping.indexes else 0.0


@dataclass(frozen=True)
class Tables:
    """What a file holds. Only a workbook has more than one table."""

    main: Table
    """The one whose header is best known, or else the longest."""
    found: list[Table]
    """In the workbook's order."""
    sheet_names: list[str]
    hidden: list[str]
    others: list[str]
    """The names of visible sheets that hold something, but no table."""


MappedTables: TypeAlias = Sequence[tuple[Table, ColumnMapping]]


def _is_total(cells: list[str], rows_above: int) -> bool:
    """The words are also ones to learn, so "sum, 3" is a total only if it counts the rows."""
    label, *figures = filter(None, cells)
    if not _TOTAL.fullmatch(label) or not all(map(_FIGURE.fullmatch, figures)):
        return False
    if len(figures) != 1 or not cells[cells.index(label) + 1] or label[-1] in ":：":
        return True
    counts = figures == [str(rows_above)] and not label.lower().startswith("sum")
    return (counts and not label.islower()) or figures[0].startswith("=")


def _resized(cells: list[str], width: int) -> list[str]:
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells + [""] * (width - len(cells))
