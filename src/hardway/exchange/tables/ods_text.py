"""What calamine leaves out of an ODS file: each cell's text as shown, its pictures and merges."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import TypeAlias
from xml.etree.ElementTree import Element

from hardway.markup.scripts import with_scripts

Merge: TypeAlias = tuple[int, int, int]  # top row, column and bottom row, from 0

_SPACING = {"s": " ", "tab": "\t", "line-break": "\n"}


@dataclass
class Shown:
    texts: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column, from 0
    merges: list[Merge] = field(default_factory=list)
    other_drawings: int = 0  # those anchored to the page, and to no cell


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
