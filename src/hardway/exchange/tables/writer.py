"""Tables out. Rows stream, no cell can run as a formula, and `read_tables` gets each text back.

Text too long for Excel continues in labelled cells at the end of its row.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO

from hardway.base.errors import HardwayError
from hardway.exchange.tables.escapes import could_run, escape_xml, guard, spill

_XLSX_ROWS = 1_048_576


def write_csv(
    file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[str]], separator: str = ","
) -> None:
    """UTF-8 with the byte-order mark without which Excel garbles it."""
    text = io.TextIOWrapper(file, "utf-8", errors="replace", newline="")
    try:
        # The quotes keep Excel from taking a file that starts with ID for SYLK, and
        # tell our reader that the file is ours.
        text.write('\ufeff"{}"{}'.format(guard(header[0]).replace('"', '""'), separator))
        writer = csv.writer(text, delimiter=separator)
        writer.writerow(map(guard, header[1:]))
        writer.writerows(map(guard, row) for row in _fitted(rows))
    finally:
        text.detach()


def write_xlsx(
    file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[str]], title: str = "Hardway"
) -> None:
    """One sheet with a frozen header. Text is stored as text, so "007" and "1/3" stay so."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    workbook.properties.creator = "Hardway"
    sheet = workbook.create_sheet(
        re.sub(r"[\\/*?:\[\]'\x00-\x1f]", " ", title)[:31].strip() or None
    )
    sheet.freeze_panes = "A2"
    for number in range(1, len(header) + 1):
        sheet.column_dimensions[get_column_letter(number)].width = 28

    def stored(value: str, *, bold: bool) -> object:
        if not value:
            return None
        mistakable = could_run(value) or value[0] in "#0123456789"
        if not mistakable and not bold:
            return escape_xml(value)
        cell = WriteOnlyCell(sheet, escape_xml(value))
        cell.data_type = "s"  # openpyxl takes "=3" for a formula and "#N/A" for an error.
        if mistakable:
            cell.quotePrefix = True  # It stays text when someone edits it, too.
        if bold:
            cell.font = Font(name="Calibri", size=11, bold=True)
        return cell

    try:
        for number, row in enumerate(chain([header], _fitted(rows)), 1):
            if number > _XLSX_ROWS:
                raise HardwayError(
                    "A workbook holds only {limit:,} rows; export as CSV.", limit=_XLSX_ROWS
                )
            sheet.append([stored(value, bold=number == 1) for value in row])
    except BaseException:
        sheet.close()
        raise
    workbook.save(file)


def _fitted(rows: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    """Each row must be as long as the header."""
    for row in rows:
        cells = list(row)
        for index, cell in enumerate(row):
            cells[index], rest = spill(cell, index)
            cells += rest
        yield cells
