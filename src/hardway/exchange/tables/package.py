"""The zip file that an XLSX workbook is, and the links between its parts."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import ZipFile

from hardway.base.limits import MAX_PACKING_RATIO, MAX_TABLE_BYTES, MAX_TEXT_BYTES, MEGABYTE
from hardway.exchange.tables.sheet import damaged, encrypted, too_large
from hardway.exchange.tables.sheet_xml import elements

_PART_BYTES = MAX_TEXT_BYTES // 8
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, ExpatError, NotImplementedError),
    *(EOFError, OSError, LookupError, ValueError),
)


@contextmanager
def opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as package:
            members = package.infolist()
            if any(member.flag_bits & 1 for member in members):
                raise encrypted()
            # zipfile stops at a member's declared size, so these figures can be trusted.
            limit = min(MAX_TABLE_BYTES, MAX_PACKING_RATIO * path.stat().st_size)
            check_size(sum(member.file_size for member in members), max(limit, 16 * MEGABYTE))
            yield package
    except (*_DAMAGE, ElementTree.ParseError):
        raise damaged(path) from None


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise too_large(limit)


def elements_of(
    package: ZipFile, part: str | None, limit: int = _PART_BYTES
) -> Iterator[tuple[str, dict[str, str]]]:
    """Nothing, if there is no such part."""
    if part and part in package.NameToInfo:
        check_size(package.getinfo(part).file_size, limit)
        with package.open(part) as xml:
            yield from elements(xml)


def tree_of(package: ZipFile, part: str | None, limit: int = _PART_BYTES) -> ElementTree.Element:
    """For parts in which nesting matters. Names lose their namespaces."""
    # Entity bombs are declared before the first element, and `elements` refuses them.
    if not part or not next(elements_of(package, part, limit), None):
        return ElementTree.Element("absent")
    root = ElementTree.fromstring(package.read(part))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
    return root


def related(package: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and name of each part that `part` refers to, by id."""
    folder, name = posixpath.split(part)
    return {
        values["Id"]: (
            posixpath.basename(values["Type"]),
            posixpath.normpath(posixpath.join(folder, values["Target"])).lstrip("/"),
        )
        for tag, values in elements_of(package, posixpath.join(folder, "_rels", f"{name}.rels"))
        if tag == "Relationship"
    }
