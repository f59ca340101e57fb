"""An XLSX package as sheets.

openpyxl's streaming mode sees no merged cells, shows a formula or its result but never both,
corrupts `_x005F_` escapes and sets no bound on a cell, so the few parts needed are parsed here.
"""

import re
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_TEXT_BYTES, MEGABYTE
from hardway.exchange.tables import pictures
from hardway.exchange.tables.cell_values import BUILT_IN_FORMATS, LONGEST_FORMAT, Lookups
from hardway.exchange.tables.other_workbooks import other_sheets
from hardway.exchange.tables.package import check_size, elements_of, opened, related
from hardway.exchange.tables.sheet import Rows, Sheet, filled_down
from hardway.exchange.tables.sheet_xml import position, shared_strings, sheet_rows

_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}):([A-Z]{1,3}\d{1,7})["']""")


def workbook_sheets(path: Path) -> list[Sheet]:
    """Of a zip file, which may also prove to be ODS or XLSB."""
    with opened(path) as package:
        main = dict(related(package, "").values()).get("officeDocument", "")
        if re.search(r"workbook[^/]*\.xml$", main):
            return _sheets(path, package, main)
        if main.endswith("workbook.bin") or _is_ods(package):
            return other_sheets(path)
    raise HardwayError(
        "{name} is an archive or another kind of document, not an XLSX workbook; "
        "save the table as XLSX or CSV.",
        name=path.name,
    )


def _is_ods(package: ZipFile) -> bool:
    return "mimetype" in package.NameToInfo and b".spreadsheet" in package.read("mimetype")


def _sheets(path: Path, package: ZipFile, main: str) -> list[Sheet]:
    parts = related(package, main)
    by_kind = dict(parts.values())
    workbook = [item for item in elements_of(package, main) if item[0] in ("workbookPr", "sheet")]
    lookups = Lookups(
        strings=_strings(package, by_kind.get("sharedStrings")),
        formats=_formats(package, by_kind.get("styles")),
        pictures=pictures.in_cells(package, by_kind),
        from_1904=any(values.get("date1904") in ("1", "true") for _, values in workbook),
    )
    ours, sheets = _is_ours(package), []
    for tag, values in workbook:
        kind, part = parts.get(values.get("id", ""), ("", ""))
        if tag == "sheet" and kind == "worksheet":
            drawing = pictures.floating(package, part)
            sheets.append(
                Sheet(
                    partial(_rows, path, part, lookups, drawing, ours),
                    name=values["name"],
                    hidden=values.get("state", "visible") != "visible",
                    verbatim=ours,
                    other_drawings=drawing.others,
                )
            )
    return sheets


def _strings(package: ZipFile, part: str | None) -> list[str]:
    if not part or part not in package.namelist():
        return []
    check_size(package.getinfo(part).file_size, MAX_TEXT_BYTES)
    with package.open(part) as xml:
        return list(shared_strings(xml))


def _formats(package: ZipFile, part: str | None) -> dict[str, str]:
    """The number format of each cell style, by the style's index as cells spell it."""
    codes = dict(BUILT_IN_FORMATS)
    formats: dict[str, str] = {}
    in_cell_styles = False
    for tag, values in elements_of(package, part):
        if tag == "numFmt":
            codes[int(values["numFmtId"])] = values.get("formatCode", "")[:LONGEST_FORMAT]
        elif tag in ("cellXfs", "cellStyleXfs"):
            in_cell_styles = tag == "cellXfs"
        elif tag == "xf" and in_cell_styles:
            formats[str(len(formats))] = codes.get(int(values.get("numFmtId", 0)), "")
    return formats


def _is_ours(package: ZipFile) -> bool:
    """Whether `write_xlsx` made the file and no spreadsheet has saved it since."""
    if "docProps/core.xml" not in package.namelist():
        return False
    with package.open("docProps/core.xml") as xml:
        properties = xml.read(4096)
    return b">Hardway</dc:creator>" in properties and b"lastModifiedBy" not in properties


def _rows(
    path: Path, part: str, lookups: Lookups, drawing: pictures.Drawing, verbatim: bool
) -> Rows:
    with opened(path) as package:
        merges = _merges(package, part)
        with package.open(part) as xml:
            yield from filled_down(drawing.placed(sheet_rows(xml, lookups, verbatim)), merges)


def _merges(package: ZipFile, part: str) -> dict[int, dict[int, int]]:
    """For each row, the columns where a merge starts and the last row that it reaches.

    They are listed after the cells, and a search finds them far sooner than a parser would.
    """
    merges: dict[int, dict[int, int]] = {}
    with package.open(part) as xml:
        overlap = b""
        while chunk := xml.read(MEGABYTE):
            for first, last in _MERGE.findall(overlap + chunk):
                row, column = position(first.decode())
                merges.setdefault(row, {})[column] = position(last.decode())[0]
            overlap = chunk[-64:]
    return merges
