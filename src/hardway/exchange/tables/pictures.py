"""A workbook's pictures. Each stands in its cell's text as Markdown that names its part."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from hardway.base.limits import MAX_COLUMNS
from hardway.exchange.tables.package import elements_of, related, tree_of
from hardway.exchange.tables.sheet import Row, too_wide
from hardway.exchange.tables.sheet_xml import elements

PICTURE = re.compile(r"!\[\]\(((?:xl|media|Pictures)/[^()\n]{1,200})\)")

# Drawings measure in EMU, rows in points and columns in characters.
_POINT, _CHARACTER = 12_700, 66_675
_USUAL_HEIGHT, _USUAL_WIDTH = 15.0, 9.14
_NEARLY_PAST = 0.75  # A picture that starts this far into a cell was meant for the next.


@dataclass
class Drawing:
    """What floats over a sheet."""

    pictures: dict[int, list[tuple[int, str]]] = field(default_factory=dict)  # by row: column, text
    others: int = 0  # charts, shapes and text boxes

    def placed(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows, each picture following the text of the cell that it lies over."""
        waiting = sorted(self.pictures, reverse=True)
        for row in rows:
            while waiting and waiting[-1] <= row.number:
                if (number := waiting.pop()) < row.number:
                    yield self._onto(Row(number, []))
            yield self._onto(row)
        yield from (self._onto(Row(number, [])) for number in reversed(waiting))

    def _onto(self, row: Row) -> Row:
        for column, picture in self.pictures.get(row.number, ()):
            if column >= MAX_COLUMNS:
                raise too_wide(row.number)
            row.cells.extend([""] * (column + 1 - len(row.cells)))
            row.cells[column] = f"{row.cells[column]}\n{picture}".lstrip()
        return row


def floating(package: ZipFile, sheet: str) -> Drawing:
    drawing = Drawing()
    if not (part := dict(related(package, sheet).values()).get("drawing")):
        return drawing
    targets, (heights, widths) = related(package, part), _sizes(package, sheet)
    for anchor in tree_of(package, part):
        corner, pictures = anchor.find(".//from"), _pictures(anchor, targets)
        if corner is None or not pictures:
            drawing.others += 1
            continue
        row, column, down, across = (
            max(0, int(corner.findtext(name, "0"))) for name in ("row", "col", "rowOff", "colOff")
        )
        row += down > _NEARLY_PAST * _POINT * heights.get(row, _USUAL_HEIGHT)
        column += across > _NEARLY_PAST * _CHARACTER * widths.get(column, _USUAL_WIDTH)
        drawing.pictures.setdefault(row + 1, []).append((column, pictures))
    return drawing


def in_cells(package: ZipFile, parts: Mapping[str, str]) -> dict[str, str]:
    """By a cell's `vm` attribute for Excel, and by the id in its DISPIMG formula for WPS.

    `parts` are the workbook's, by kind.
    """
    found = dict(_rich_values(package, parts))
    if part := parts.get("cellImage"):
        targets = related(package, part)
        for picture in tree_of(package, part):
            for names in picture.iter("cNvPr"):
                found[names.get("name", "")] = _pictures(picture, targets)
    return found


def _rich_values(package: ZipFile, parts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Excel goes from a cell to its metadata, to a rich value, to a link, to the picture."""
    if not (links := parts.get("richValueRel")):
        return
    targets = related(package, links)
    files = [targets[link["id"]][1] for tag, link in elements_of(package, links) if tag == "rel"]
    structures = tree_of(package, parts.get("rdRichValueStructure")).findall("s")
    values = tree_of(package, parts.get("rdRichValue")).findall("rv")
    metadata = tree_of(package, parts.get("sheetMetadata"))
    blocks = metadata.findall("futureMetadata[@name='XLRICHVALUE']//rvb")
    for number, record in enumerate(metadata.iterfind("valueMetadata/bk/rc"), 1):
        value = values[int(blocks[int(record.attrib["v"])].attrib["i"])]
        for key, held in zip(structures[int(value.attrib["s"])], value.iter("v"), strict=False):
            if key.get("n") == "_rvRel:LocalImageIdentifier":
                yield str(number), f"![]({files[int(held.text or 0)]})"


def _pictures(holder: Element, targets: Mapping[str, tuple[str, str]]) -> str:
    links = (blip.get("embed", "") for blip in holder.iter("blip"))
    return "\n".join(dict.fromkeys(f"![]({targets[link][1]})" for link in links if link in targets))


def _sizes(package: ZipFile, sheet: str) -> tuple[dict[int, float], dict[int, float]]:
    """The heights of rows and the widths of columns, by index from 0, where they are stated."""
    heights: dict[int, float] = {}
    widths: dict[int, float] = {}
    with package.open(sheet) as xml:
        for tag, values in elements(xml):
            if tag == "row" and "ht" in values and "r" in values:
                heights[int(values["r"]) - 1] = float(values["ht"])
            elif tag == "col" and "width" in values:
                columns = range(max(int(values["min"]) - 1, 0), int(values["max"]))[:MAX_COLUMNS]
                widths |= dict.fromkeys(columns, float(values["width"]))
    return heights, widths
