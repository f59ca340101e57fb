"""XLS, XLSB and ODS, through calamine. It gives values, without their formats or pictures.

It runs in a process of its own: it holds whole sheets in memory and aborts when there is no more,
and an ODS file of a few hundred bytes can repeat one cell a hundred million times.
"""

import json
import subprocess
import sys
from contextlib import suppress
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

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
from hardway.limits import MAX_COLUMNS, MAX_FIELD_CHARS, MAX_TABLE_BYTES

_ENCRYPTED, _DAMAGED = 3, 4  # exit codes


def other_sheets(path: Path) -> list[Sheet]:
    with path.open("rb") as file:
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    if done.returncode:
        known = {_ENCRYPTED: encrypted(), _DAMAGED: damaged(path)}
        raise known.get(done.returncode, too_large(MAX_TABLE_BYTES))
    return [
        Sheet(partial(_rows, rows, merges), name, hidden, values_only=True)
        for name, hidden, rows, merges in map(json.loads, done.stdout.splitlines())
    ]


def _rows(rows: list[tuple[int, list[str]]], merged: list[list[list[int]]]) -> Rows:
    merges: dict[int, dict[int, int]] = {}
    for (top, column), (bottom, _) in merged:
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


def _print_sheets(calamine: Any) -> None:
    workbook = calamine.CalamineWorkbook.from_filelike(sys.stdin.buffer)
    for about in workbook.sheets_metadata:
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        sheet, merges = workbook.get_sheet_by_name(about.name, load_merged_cells=True), []
        with suppress(calamine.MergedCellsNotSupported):
            merges = sheet.merged_cell_ranges
        texts = (list(map(_text, cells)) for cells in sheet.to_python(skip_empty_area=False))
        rows = [(number, cells) for number, cells in enumerate(texts, 1) if any(cells)]
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        print(json.dumps([about.name, hidden, rows, merges]))


if __name__ == "__main__":
    import python_calamine

    with suppress(ImportError, ValueError, OSError):  # Windows and macOS set no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_TABLE_BYTES, MAX_TABLE_BYTES))
    try:
        _print_sheets(python_calamine)
    except MemoryError:
        raise
    except BaseException as error:  # A panic in Rust is no `Exception`.
        sys.exit(_ENCRYPTED if isinstance(error, python_calamine.PasswordError) else _DAMAGED)
