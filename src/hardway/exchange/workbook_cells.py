"""What a workbook's cell becomes once its field is known.

A date column wants the date behind "2-Jan" and an answer wants what is shown. Pictures are
stored, and go to a field that can show them.
"""

import re
from collections.abc import Collection
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property

from hardway.base.language import Phrase
from hardway.base.limits import MAX_MEDIA_BYTES
from hardway.exchange.attachments import Attachments
from hardway.exchange.job import Job
from hardway.exchange.tables import ColumnMapping, Holds, Row, Table
from hardway.exchange.tables.pictures import PICTURE
from hardway.exchange.tables.sheet import Rows
from hardway.exchange.zipped import Zipped, open_zip

_DATE = re.compile(r"(\d{4})-\d\d-\d\d")
_PICTURES = re.compile(rf"\n?{PICTURE.pattern}")
# Whatever lies under such a header would give the answer away beside the question.
_OF_THE_ANSWER = re.compile(r"answer|solution|working|correct|答|解|订正|訂正", re.IGNORECASE)


def with_values(table: Table, indexes: Collection[int]) -> Table:
    """The table with numbers and ISO dates in these columns, whatever their formats."""

    def rows() -> Rows:
        with closing(table.sheet.rows()) as read:
            for row in read:
                for index in row.exact.keys() & indexes:
                    row.cells[index] = row.exact[index]
                yield row

    return replace(table, sheet=replace(table.sheet, rows=rows)) if table.sheet.name else table


class WorkbookCells:
    def __init__(self, job: Job, files: ExitStack) -> None:
        """`files` keeps the workbook open while its pictures are read."""
        self._job, self._files = job, files
        self._attachments = Attachments(job)
        self._doubted: set[tuple[str | None, int, int]] = set()  # Importers read a table twice.

    def fitted(self, table: Table, mapping: ColumnMapping) -> Table:
        if not table.sheet.name:
            return table
        texts = mapping.holding(Holds.TEXT)
        start = table.header_row.number if table.header_row else 0

        def rows() -> Rows:
            with closing(table.sheet.rows()) as read:
                for row in read:
                    for index in row.exact.keys() & texts:
                        self._doubt_date(table, row, index)
                    if texts and row.number > start and "![](" in "".join(row.cells):
                        self._place_pictures(row.cells, mapping)
                    yield row

        pictured = replace(table, sheet=replace(table.sheet, rows=rows))
        return with_values(pictured, mapping.holding(Holds.VALUE))

    def _doubt_date(self, table: Table, row: Row, index: int) -> None:
        """Typed as 3/4 or 1-3, a value becomes a date that is shown without a full year."""
        shown, day = row.cells[index], _DATE.fullmatch(row.exact[index])
        cell = table.sheet.name, row.number, index
        if day and day[1] not in shown and re.search(r"\d", shown) and cell not in self._doubted:
            self._doubted.add(cell)
            self._job.report.note(
                Phrase(
                    "Cells kept as shown, though the spreadsheet may have made dates of fractions or ranges: {n}."
                ),
                name=f"{row._replace(sheet=table.label).place}: {shown}",
            )

    def _place_pictures(self, cells: list[str], mapping: ColumnMapping) -> None:
        texts = mapping.holding(Holds.TEXT)
        cells += [""] * (len(mapping.header) - len(cells))
        for index, cell in enumerate(cells.copy()):
            if index in texts:
                cells[index] = _PICTURES.sub(self._stored, cells[index])
            elif pictures := "\n".join(map(self._stored, PICTURE.finditer(cell))):
                cells[index] = _PICTURES.sub("", cell)
                home = _home(cells, index, mapping)
                cells[home] = f"{cells[home]}\n{pictures}"

    def _stored(self, picture: re.Match[str]) -> str:
        part = picture[1]
        if part not in self._package.members:
            return picture[0]
        name = self._attachments.stored(part, lambda: self._package.read(part, MAX_MEDIA_BYTES))
        return picture[0].replace(part, name) if name else ""

    @cached_property
    def _package(self) -> Zipped:
        return self._files.enter_context(open_zip(self._job.path))


def _home(cells: list[str], index: int, mapping: ColumnMapping) -> int:
    """The column for a picture that lies outside the text: one that needs it, or the usual."""
    columns = [column for column in mapping.vocabulary if column.key in mapping.indexes]
    needed = [mapping.indexes[column.key] for column in columns if column.required]
    if any(map(_OF_THE_ANSWER.search, mapping.header[index : index + 1])):
        return needed[-1]
    usual = [mapping.indexes[column.key] for column in columns if column.takes_pictures]
    return next((at for at in needed if not cells[at].strip()), usual[0])
