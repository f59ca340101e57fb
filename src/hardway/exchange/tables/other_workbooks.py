"""XLS, XLSB and ODS, through calamine, which gives values without their formats or pictures.

It runs in a process of its own: it holds whole sheets in memory and aborts when there is no more,
and an ODS file of a few hundred bytes can repeat one cell a hundred million times.
"""

import io
import json
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeAlias
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from hardway.base.limits import MAX_COLUMNS, MAX_FIELD_CHARS, MAX_TABLE_BYTES
from hardway.exchange.tables.cell_values import plain_moment, plain_number
from hardway.exchange.tables.package import tree_of
from hardway.exchange.tables.sheet import (
    Row,
    Rows,
    Sheet,
    damaged,
    encrypted,
    filled_down,
    tidy,
    too_large,
    too_long,
    too_wide,
)
from hardway.markup.scripts import with_scripts

_ENCRYPTED, _DAMAGED = 3, 4  # exit codes
Merge: TypeAlias = tuple[int, int, int]  # top row, column and bottom row, from 0

_SPACING = {"s": " ", "tab": "\t", "line-break": "\n"}


@dataclass
class Shown:
    """What calamine leaves out of an ODS sheet: each cell's text as shown, its pictures and merges."""

    texts: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column, from 0
    merges: list[Merge] = field(default_factory=list)
    other_drawings: int = 0  # those anchored to the page, and to no cell


def other_sheets(path: Path) -> list[Sheet]:
    with path.open("rb") as file:
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    if done.returncode:
        known = {_ENCRYPTED: encrypted(), _DAMAGED: damaged(path)}
        raise known.get(done.returncode, too_large(MAX_TABLE_BYTES))
    return [
        Sheet(partial(_rows, rows, merged), **about)
        for about, rows, merged in map(json.loads, done.stdout.splitlines())
    ]


def _rows(rows: list[tuple[int, list[str], list[tuple[int, str]]]], merged: list[Merge]) -> Rows:
    merges: dict[int, dict[int, int]] = {}
    for top, column, bottom in merged:
        merges.setdefault(top + 1, {})[column] = bottom + 1
    read = (Row(number, cells.copy(), None, dict(exact)) for number, cells, exact in rows)
    for row in filled_down(read, merges):
        if any(row.cells[MAX_COLUMNS:]):
            raise too_wide(row.number)
        if max(map(len, row.cells)) > MAX_FIELD_CHARS:
            raise too_long(row.number)
        yield row


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return plain_number(value)
        case datetime():
            return plain_moment(value)
        case time():
            return f"{value.hour}:{value:%M:%S}".removesuffix(":00")
        case _:
            return tidy(str(value))


def _print_sheets(data: bytes) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook, in_ods = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
    if data.startswith(b"PK"):
        in_ods = shown_sheets(tree_of(ZipFile(io.BytesIO(data)), "content.xml", MAX_TABLE_BYTES))
    for each in workbook.sheets_metadata:
        if each.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(each.name, load_merged_cells=not in_ods)
        merged = [] if in_ods else [(*first, last[0]) for first, last in sheet.merged_cell_ranges]
        shown = in_ods.get(each.name) or Shown(merges=merged)
        about = {
            "name": each.name,
            "hidden": each.visible != SheetVisibleEnum.Visible,
            "values_only": not in_ods,
            "other_drawings": shown.other_drawings,
        }
        rows = _overlaid(sheet.to_python(skip_empty_area=False), shown)
        print(json.dumps([about, list(rows), shown.merges]))


def _overlaid(values: Sequence[Sequence[object]], shown: Shown) -> Iterator[object]:
    """Each row's number, its cells as shown, and the values that differ from those."""
    rows = {index: list(map(_text, cells)) for index, cells in enumerate(values)}
    exact: dict[int, list[tuple[int, str]]] = {}
    for (index, column), text in shown.texts.items():
        cells = rows.setdefault(index, [])
        cells += [""] * (column + 1 - len(cells))
        if cells[column] and not isinstance(values[index][column], str):
            exact.setdefault(index, []).append((column, cells[column]))
        cells[column] = tidy(text) or cells[column]
    return ((i + 1, cells, exact.get(i, [])) for i, cells in sorted(rows.items()) if any(cells))


def shown_sheets(content: Element) -> dict[str, Shown]:
    """By name. `content` is `content.xml`, without its namespaces."""
    alignments = {
        style.get("name", ""): _alignment(font.get("text-position", "0"))
        for style in content.iter("style")
        for font in style.iter("text-properties")
    }
    return {table.get("name", ""): _sheet(table, alignments) for table in content.iter("table")}


def _sheet(table: Element, alignments: Mapping[str, str]) -> Shown:
    shown = Shown(other_drawings=len(table.findall("shapes/*")))
    for rows, row in _repeated(table.iter("table-row"), "number-rows-repeated"):
        for columns, cell in _repeated(iter(row), "number-columns-repeated"):
            lines = [with_scripts(list(_runs(p, "", alignments))) for p in cell.findall("p")]
            lines += (f"![]({image.get('href')})" for image in cell.findall("frame/image[1]"))
            if lines and cell.tag == "table-cell":
                shown.texts |= dict.fromkeys(product(rows, columns), "\n".join(lines))
            if (height := int(cell.get("number-rows-spanned", 1))) > 1:
                shown.merges.append((rows[0], columns[0], rows[0] + height - 1))
    return shown


def _repeated(elements: Iterator[Element], count: str) -> Iterator[tuple[range, Element]]:
    """Equal neighbours are written once."""
    places = range(0)
    for element in elements:
        places = range(places.stop, places.stop + int(element.get(count, 1)))
        yield places, element


def _runs(span: Element, outer: str, alignments: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    alignment = alignments.get(span.get("style-name", ""), outer)
    yield span.text or _SPACING.get(span.tag, "") * int(span.get("c", 1)), alignment
    for child in span:
        yield from _runs(child, alignment, alignments)
        yield child.tail or "", alignment


def _alignment(position: str) -> str:
    """It starts with `super`, `sub` or a percentage."""
    if position.startswith(("sub", "-")):
        return "subscript"
    return "" if position.startswith("0") else "superscript"


if __name__ == "__main__":
    from python_calamine import PasswordError

    with suppress(ImportError, ValueError, OSError):  # Windows and macOS set no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_TABLE_BYTES, MAX_TABLE_BYTES))
    try:
        _print_sheets(sys.stdin.buffer.read())
    except MemoryError:
        raise
    except BaseException as error:  # A panic in Rust is no `Exception`.
        sys.exit(_ENCRYPTED if isinstance(error, PasswordError) else _DAMAGED)
