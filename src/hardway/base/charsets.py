"""Text from bytes, in whichever encoding they were saved."""

import codecs
import io
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_TEXT_BYTES, MEGABYTE

UTF8 = "UTF-8"

# What people mean by these names is the superset that Windows really writes.
_SUPERSETS = {"gbk": "GB18030", "gb2312": "GB18030", "big5": "CP950", "shift_jis": "CP932"}


class Decoded(NamedTuple):
    text: str  # without a byte-order mark, and with every line ending in `\n`
    encoding: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """`encoding` is the user's choice, and overrides the guess."""
    encoding = _chosen(encoding, data) if encoding else detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as fault:
        raise HardwayError(
            "Line {line} is not valid {encoding}, so the file is damaged or in another encoding; "
            "save it again as UTF-8.",
            line=1 + data.count(b"\n", 0, fault.start),
            encoding=encoding,
        ) from None
    return Decoded(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding)


def detect_encoding(data: bytes) -> str:
    import chardet  # 40 ms, which most commands are spared

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # The first accent may be on the last line.
        prefer_superset=True,
        exclude_encodings=("utf-7", "hz"),  # They would turn a password or a formula into Chinese.
    )["encoding"]
    if not found:
        raise HardwayError("This file does not hold text; save it as UTF-8 text and try again.")
    is_plain = found == "Windows-1252" and data.isascii()
    return UTF8 if is_plain or found.upper().startswith(UTF8) else found


def read_file(path: Path, encoding: str | None = None, max_bytes: int = MAX_TEXT_BYTES) -> Decoded:
    with open_file(path, max_bytes) as file:
        return decode(file.read(), encoding)


def open_file(path: Path, max_bytes: int) -> BinaryIO:
    """A user's file, opened for reading, or a sentence on why it cannot be."""
    try:
        if path.stat().st_size > max_bytes:
            raise HardwayError(
                "{name} is larger than the limit of {limit} MB; split it.",
                name=path.name,
                limit=max_bytes // MEGABYTE,
            )
        return path.open("rb")
    except OSError as error:
        raise HardwayError(
            "{path} cannot be read: {reason}.", path=str(path), reason=error.strerror
        ) from None


def _chosen(name: str, data: bytes) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)  # Refuses codecs such as base64 too.
    except (LookupError, ValueError):
        raise HardwayError(
            "No encoding is called {name}; try utf-8, gbk, big5, shift-jis or windows-1252.",
            name=name,
        ) from None
    codec = codecs.lookup(name).name
    if codec in ("utf-16", "utf-32") and codecs.BOM_UTF16_BE not in data[:4]:
        return f"{codec.upper()}-LE"  # Python streams these only with a mark or a byte order.
    return UTF8 if codec.startswith("utf-8") else _SUPERSETS.get(codec, name.upper())
