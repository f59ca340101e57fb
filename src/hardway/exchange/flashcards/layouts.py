"""Word lists that do not say what they are: Quizlet's exports, and headers such as `Country`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from hardway.decoding import read_file
from hardway.entries.books import Kind
from hardway.exchange.tables import ColumnMapping, ReadOptions, Table, Vocabulary, read_table
from hardway.exchange.tables.sniffing import is_workbook
from hardway.limits import MAX_TABLE_BYTES

_HEAD_CHARS = 65_536


def read(path: Path, vocabularies: Collection[Vocabulary], options: ReadOptions) -> Table:
    """The table, read as Quizlet writes it if it looks so: two sides, and nothing quoted."""
    if is_workbook(path):
        return read_table(path, vocabularies, options)
    encoding = read_file(path, options.encoding, MAX_TABLE_BYTES).encoding
    with path.open(encoding=encoding) as text:
        head = text.read(_HEAD_CHARS)
    if not options.row_separator and (between := _separator_in_one_line(head)):
        options = replace(options, row_separator=";", separator=options.separator or between)
    table = read_table(path, vocabularies, options)
    if not _splits_too_often(table, head):
        return table
    once = replace(options, separator=table.sheet.separator, split_once=True)
    return read_table(path, vocabularies, once)


def completed(table: Table, mapping: ColumnMapping) -> ColumnMapping:
    """A side that no header names takes the first free column."""
    free = [index for index in table.in_use if index not in mapping.indexes.values()]
    wanted = [column.key for column in mapping.missing if column.key not in table.overrides]
    return replace(mapping, indexes={**mapping.indexes, **dict(zip(wanted, free, strict=False))})


def is_word_list(table: Table, known: Mapping[str, Vocabulary]) -> bool:
    """Whether the sides can only be the columns left over, and no other kind needs those."""
    cards = table.map(known[Kind.CARD])
    free = set(table.in_use) - set(cards.indexes.values())
    unchosen = replace(table, overrides={})
    needed = {
        mapping.indexes.get(column.key)
        for mapping in map(unchosen.map, known.values())
        for column in mapping.vocabulary
        if column.required
    }
    return len(free) == len(cards.missing) and not free & needed


def _separator_in_one_line(head: str) -> str | None:
    """With semicolons between its cards, a Quizlet set is a single line."""
    cards = head.strip().split(";")[:-1]
    if "\n" in head.strip() or len(cards) < 2:
        return None
    between = (s for s in ("\t", ",", " - ") if sum(s in card for card in cards) > 0.8 * len(cards))
    return next(between, None)


def _splits_too_often(table: Table, head: str) -> bool:
    """Rows of uneven width with no quotes mean that the separator also occurs in definitions."""
    sheet = table.sheet
    if table.has_header or sheet.directives or sheet.separator in (None, "\t"):
        return False
    if re.search(f'(^|{re.escape(sheet.separator or "")})"', head, re.MULTILINE):
        return False
    widths = {len(row.cells) for row in sheet.head()} - {1}
    return 2 in widths and len(widths) > 1
