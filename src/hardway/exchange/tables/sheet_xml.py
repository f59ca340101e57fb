"""The XML inside a workbook, streamed in bounded memory."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import IO, TypeVar
from xml.parsers import expat

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_COLUMNS, MAX_FIELD_CHARS, MAX_NESTING
from hardway.exchange.tables.cell_values import Lookups, cell_text
from hardway.exchange.tables.escapes import unescape_xml
from hardway.exchange.tables.sheet import Row, tidy, too_wide
from hardway.markup.scripts import with_scripts

_CHUNK_BYTES = 65536
_MAX_TAG_BYTES = 4 * MAX_FIELD_CHARS
_MAX_ROW_CHARS = 16 * MAX_FIELD_CHARS
T = TypeVar("T")


def elements(xml: IO[bytes]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each element's name and attributes, without their namespace prefixes."""
    found: list[tuple[str, dict[str, str]]] = []

    def start(tag: str, values: dict[str, str]) -> None:
        found.append((tag, {_local(name): value for name, value in values.items()}))

    return _Parser(start, lambda tag: None).stream(xml, found)


def shared_strings(xml: IO[bytes]) -> Iterator[str]:
    found: list[str] = []

    def end(tag: str) -> None:
        if tag == "si":
            found.append(unescape_xml(parser.take().get("t", "")))

    parser = _Parser(lambda tag, values: None, end)
    return parser.stream(xml, found)


def sheet_rows(xml: IO[bytes], lookups: Lookups, verbatim: bool) -> Iterator[Row]:
    """The rows that hold anything. The sheet's stated dimensions are often wrong, and unused."""
    found: list[Row] = []
    cells: list[str] = []
    cell: dict[str, str] = {}
    exact: dict[int, str] = {}
    number, column, size = 0, -1, 0

    def start(tag: str, values: dict[str, str]) -> None:
        nonlocal cell, cells, exact, number, column, size
        if tag == "c":
            cell = values
            column = _column(values["r"].rstrip("0123456789")) if "r" in values else column + 1
        elif tag == "row":
            cells, exact, number, column, size = [], {}, int(values.get("r", number + 1)), -1, 0

    def end(tag: str) -> None:
        nonlocal size
        if tag == "c":
            text, value = cell_text(cell, parser.take(), lookups)
            if not text:
                return
            if value and value != text:
                exact[column] = value
            size += len(text)
            if column >= MAX_COLUMNS:
                raise too_wide(number)
            if size > _MAX_ROW_CHARS:
                raise _too_much_text()
            cells.extend([""] * (column + 1 - len(cells)))
            cells[column] = text if verbatim else tidy(text)
        elif tag == "row" and cells:
            found.append(Row(number, cells, None, exact))

    parser = _Parser(start, end)
    return parser.stream(xml, found)


def position(reference: str) -> tuple[int, int]:
    """`B7` is row 7 and column index 1."""
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]), _column(letters)


@lru_cache(maxsize=MAX_COLUMNS)
def _column(letters: str) -> int:
    number = 0
    for letter in letters[:4]:
        number = number * 26 + int(letter, 36) - 9
    return number - 1


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _too_much_text() -> HardwayError:
    return HardwayError(
        "This workbook has a cell longer than the limit of {limit:,} characters.",
        limit=MAX_FIELD_CHARS,
    )


class _Parser:
    """Reports elements as they open and close, and gathers the text of `t`, `v` and `f`."""

    def __init__(
        self, start: Callable[[str, dict[str, str]], None], end: Callable[[str], None]
    ) -> None:
        self._on_start, self._on_end = start, end
        self._open: list[str] = []
        self._runs: dict[str, list[tuple[str, str]]] = {}
        self._alignment, self._size = "", 0

    def take(self) -> dict[str, str]:
        """The text gathered since the last call, by element."""
        gathered, self._runs, self._size = self._runs, {}, 0
        return {tag: with_scripts(runs) for tag, runs in gathered.items()}

    def stream(self, xml: IO[bytes], found: list[T]) -> Iterator[T]:
        """Whatever the handlers add to `found`, as they add it."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._refuse_entities
        while chunk := xml.read(_CHUNK_BYTES):
            parser.Parse(chunk)
            if xml.tell() - parser.CurrentByteIndex > _MAX_TAG_BYTES:
                raise ValueError("an endless tag")
            yield from found
            found.clear()
        parser.Parse(b"", True)
        yield from found

    def _start(self, tag: str, values: dict[str, str]) -> None:
        if ":" in tag:
            tag = _local(tag)
        self._open.append(tag)
        if len(self._open) > MAX_NESTING:
            raise ValueError("endless nesting")
        if tag == "vertAlign":
            self._alignment = values.get("val", "")
        self._on_start(tag, values)

    def _end(self, _: str) -> None:
        if (tag := self._open.pop()) == "r":
            self._alignment = ""
        self._on_end(tag)

    def _text(self, text: str) -> None:
        tag = self._open[-1]
        # rPh holds the reading that Japanese Excel remembers for each typed word.
        if tag in ("t", "v", "f") and "rPh" not in self._open:
            self._runs.setdefault(tag, []).append((text, self._alignment))
            self._size += len(text)
            if self._size > MAX_FIELD_CHARS:
                raise _too_much_text()

    def _refuse_entities(self, *_: object) -> None:
        raise ValueError("a document type, which only an entity bomb needs")
