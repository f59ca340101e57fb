"""XLS, XLSB and ODS, through calamine. It gives values, without their formats or pictures.

It runs in a process of its own: it holds whole sheets in memory and aborts when there is no more,
and an ODS file of a few hundred bytes can repeat one cell a hundred million times.
"""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import TypeAlias

from hardway.exchange.tables.cell_values import plain_moment, plain_number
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
from hardway.exchange.tables.sheet_xml import elements
from hardway.limits import MAX_COLUMNS, MAX_FIELD_CHARS, MAX_TABLE_BYTES

_ENCRYPTED, _DAMAGED = 3, 4  # exit codes

_Merge: TypeAlias = tuple[int, int, int]  # top row, column and bottom row, from 0


def other_sheets(path: Path) -> list[Sheet]:
    with path.open("rb") as file:
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    if done.returncode:
        known = {_ENCRYPTED: encrypted(), _DAMAGED: damaged(path)}
        raise known.get(done.returncode, too_large(MAX_TABLE_BYTES))
    return [
        Sheet(partial(_rows, rows, merged), name, hidden, values_only=True)
        for name, hidden, rows, merged in map(json.loads, done.stdout.splitlines())
    ]


def _rows(rows: list[tuple[int, list[str]]], merged: list[_Merge]) -> Rows:
    merges: dict[int, dict[int, int]] = {}
    for top, column, bottom in merged:
        merges.setdefault(top + 1, {})[column] = bottom + 1
    for row in filled_down((Row(number, cells.copy()) for number, cells in rows), merges):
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


def _ods_merges(data: bytes) -> dict[str, list[_Merge]] | None:
    """By sheet, since calamine finds none in ODS. None for a file of another format."""
    package = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if not package or "content.xml" not in package.namelist():
        return None
    merges: dict[str, list[_Merge]] = {}
    name, row, next_row, column = "", 0, 0, 0
    for tag, values in elements(io.BytesIO(package.read("content.xml"))):
        if tag == "table":
            name, next_row = values.get("name", ""), 0
        elif tag == "table-row":
            row, next_row, column = (
                next_row,
                next_row + int(values.get("number-rows-repeated", 1)),
                0,
            )
        elif tag in ("table-cell", "covered-table-cell"):
            if (height := int(values.get("number-rows-spanned", 1))) > 1:
                merges.setdefault(name, []).append((row, column, row + height - 1))
            column += int(values.get("number-columns-repeated", 1))
    return merges


def _print_sheets(data: bytes) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    in_ods = _ods_merges(data)
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=in_ods is None)
        if in_ods is None:
            merges = [(*first, last[0]) for first, last in sheet.merged_cell_ranges]
        else:
            merges = in_ods.get(about.name, [])
        texts = (list(map(_text, cells)) for cells in sheet.to_python(skip_empty_area=False))
        rows = [(number, cells) for number, cells in enumerate(texts, 1) if any(cells)]
        print(json.dumps([about.name, about.visible != SheetVisibleEnum.Visible, rows, merges]))


if __name__ == "__main__":
    from python_calamine import PasswordError

    with suppress(ImportError, ValueError, OSError):  # Windows and macOS set no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_TABLE_BYTES, MAX_TABLE_BYTES))
    try:
        _print_sheets(sys.stdin.buffer.read())
    except BaseException as error:  # A panic in Rust is no `Exception`.
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            raise
        sys.exit(_ENCRYPTED if isinstance(error, PasswordError) else _DAMAGED)
