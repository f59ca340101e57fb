"""XLS, XLSB and ODS, through calamine, which gives values without their formats or pictures.

It runs in a process of its own: it holds whole sheets in memory and aborts when there is no more,
and an ODS file of a few hundred bytes can repeat one cell a hundred million times.
"""

import io
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from hardway.base.limits import MAX_COLUMNS, MAX_FIELD_CHARS, MAX_TABLE_BYTES
from hardway.exchange.tables.cell_values import plain_moment, plain_number
from hardway.exchange.tables.ods_text import Merge, Shown, shown_sheets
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

_ENCRYPTED, _DAMAGED = 3, 4  # exit codes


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
