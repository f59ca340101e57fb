"""A file or a pasted text as a document. The parsers load on first use."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import BinaryIO

from hardway.base import charsets
from hardway.base.errors import HardwayError
from hardway.base.limits import MEGABYTE
from hardway.lessons.sources import lines, sections
from hardway.lessons.sources.passage import Block, Document, Shape

MAX_BYTES = 100 * MEGABYTE
MAX_PASSAGES = 20_000  # about a thousand pages, all shown on one

_MARKDOWN_SUFFIXES = {".md", ".markdown", ".mdx"}
_UNREAD_SUFFIXES = {".doc", ".odt", ".rtf", ".pages", ".html", ".htm", ".pptx", ".png", ".jpg"}
_LOOKS_LIKE_MARKDOWN = re.compile(r"^(#{1,6} |```|\|[ :]*-{3}|={3,}$|\*\*\w)", re.MULTILINE)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a DOCX that has a password


def of_file(file: BinaryIO, name: str, title: str = "", encoding: str | None = None) -> Document:
    """The content decides the format; the name only tells Markdown from plain text."""
    data, path = file.read(MAX_BYTES + 1), PurePath(name)
    if len(data) > MAX_BYTES:
        raise HardwayError(
            "{name} is larger than the limit of {limit} MB; split it.",
            name=path.name,
            limit=MAX_BYTES // MEGABYTE,
        )
    blocks, found = _binary_blocks(data, path), charsets.UTF8
    if blocks is None:
        text, found = charsets.decode(data, encoding)
        blocks = _text_blocks(text, path.suffix.lower() in _MARKDOWN_SUFFIXES)
    document = _document(blocks, title or _heading(blocks) or path.stem, path.name)
    return replace(document, encoding=found)


def of_text(text: str, title: str = "") -> Document:
    blocks = _text_blocks(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    return _document(blocks, title or _heading(blocks), "")


def _binary_blocks(data: bytes, path: PurePath) -> list[Block] | None:
    """None for a text file."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".csv", ".tsv"):
        raise HardwayError(
            "{name} is a table; import it as a register of lessons instead.", name=path.name
        )
    if data.lstrip().startswith(b"%PDF-") or suffix == ".pdf":
        from hardway.lessons.sources import pdf

        return pdf.blocks(data, path.name)
    if data.startswith(_OLD_OFFICE):
        raise HardwayError(
            "{name} has a password or is in Word's old format; save it as DOCX without one.",
            name=path.name,
        )
    if suffix in _UNREAD_SUFFIXES:
        raise HardwayError(
            "{name} cannot be read as a source; save it as Markdown, text, DOCX or PDF.",
            name=path.name,
        )
    if data.startswith(b"PK\x03\x04") or suffix == ".docx":
        from hardway.lessons.sources import word

        return word.blocks(data, path.name)
    return None


def _text_blocks(text: str, is_markdown: bool = False) -> list[Block]:
    if is_markdown or _LOOKS_LIKE_MARKDOWN.search(text):
        from hardway.lessons.sources import markdown

        return markdown.blocks(text)
    return lines.of_text(text)


def _heading(blocks: Sequence[Block]) -> str:
    """The first of the highest headings, unless it is just a section such as "Summary"."""
    headings = [block for block in blocks if block.shape is Shape.HEADING]
    top = min(headings, key=lambda block: block.depth, default=None)
    alone = top and sum(block.depth == top.depth for block in headings) == 1
    if top and (alone or top is blocks[0]) and not sections.is_known_heading(top.text):
        return top.text
    return ""


def _document(blocks: Sequence[Block], title: str, file_name: str) -> Document:
    if len(blocks) > MAX_PASSAGES:
        raise HardwayError(
            "A source can hold {limit:,} passages, and this one has {count:,}; split it.",
            limit=MAX_PASSAGES,
            count=len(blocks),
        )
    return Document(title, blocks, file_name)
