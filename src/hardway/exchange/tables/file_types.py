"""What a file really is, whatever its name says."""

import re
from pathlib import Path
from typing import Literal

from hardway.base.charsets import open_file
from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_TABLE_BYTES
from hardway.exchange.tables.sheet import encrypted

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_OTHER_FORMATS = {
    "PDF": rb"%PDF-\d",
    "PNG": rb"\x89PNG\r\n",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF....WEBP",
    "HEIC/MP4": rb"\0\0..ftyp",
    "gzip": rb"\x1f\x8b",
    "7z": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "SQLite": rb"SQLite format 3\0",
    "RTF": rb"\{\\rtf\d",
    "HTML": rb"(?i)\s*<(!doctype html[^>]*>\s*<|html[^>]*>\s*<|table[^>]*>\s*<t[^\t]*\Z)",
    "XML": rb"<\?xml [^>]*>\s*<",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:[^\t]*\Z',
}


def container_of(path: Path) -> Literal["zip", "compound", "text"]:
    """What may hold a table. Anything else is refused by name."""
    with open_file(path, MAX_TABLE_BYTES) as file:
        head = file.read(65536)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    if head.startswith(_COMPOUND_FILE):
        if _ENCRYPTED_STREAM in head:
            raise encrypted()
        return "compound"
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, head.removeprefix(b"\xef\xbb\xbf"), re.DOTALL):
            raise HardwayError(
                "{name} holds {kind} data, not a table; save the table as CSV or XLSX.",
                name=path.name,
                kind=kind,
            )
    return "text"
