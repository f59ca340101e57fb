"""An untrusted zip file. Members are only ever read, never unpacked by name."""

import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import zstandard

from hardway.base.charsets import decode, open_file
from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_FILE_BYTES, MAX_PACKING_RATIO, MAX_UNPACKED_BYTES, MEGABYTE

_SMALL = 64 * MEGABYTE  # up to here any packing ratio is harmless
_ENCRYPTED = 0x1
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstandard.ZstdError),
    *(EOFError, NotImplementedError, OSError, ValueError),
)
_NAMED_IN_UTF8 = 0x800


class Zipped:
    def __init__(self, archive: zipfile.ZipFile, path: Path, most: int) -> None:
        self._archive = archive
        self._name = path.name
        self._allowed = min(most, max(_SMALL, path.stat().st_size * MAX_PACKING_RATIO))
        self._unpacked = 0
        self.members = {each.filename: each for each in archive.infolist() if not each.is_dir()}
        if any(member.flag_bits & _ENCRYPTED for member in self.members.values()):
            raise HardwayError(
                "{name} is protected by a password; save it again without one.", name=path.name
            )

    def chunks(self, name: str, *, zstd: bool = False) -> Iterator[bytes]:
        """Sizes are counted as the bytes come, since those that a file declares may be false."""
        # Only deflate can be told to stop after a chunk; the others unpack all that they are fed.
        if self.members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise HardwayError(
                "{name} is packed in an unusual way; save it again as an ordinary zip file.",
                name=self._name,
            )
        try:
            with self._archive.open(name) as member:
                stream = _unpacking(member) if zstd else member
                while chunk := stream.read(MEGABYTE):
                    self._count(len(chunk))
                    yield chunk
        except _DAMAGE:
            raise damaged(self._name) from None

    def read(self, name: str, limit: int, *, zstd: bool = False) -> bytes:
        """A whole member, or just over `limit` bytes of a longer one."""
        data = bytearray()
        for chunk in self.chunks(name, zstd=zstd):
            data += chunk
            if len(data) > limit:
                break
        return bytes(data)

    def _count(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > self._allowed:
            raise HardwayError(
                "{name} unpacks to more than {limit:,} MB, the limit for a file of its size.",
                name=self._name,
                limit=self._allowed // MEGABYTE,
            )


@contextmanager
def open_zip(path: Path, most: int | None = None) -> Iterator[Zipped]:
    """`most` is in bytes, and replaces the usual limits on both its size and its unpacked size."""
    with open_file(path, most or MAX_FILE_BYTES) as file:
        try:
            archive = zipfile.ZipFile(file)
        except _DAMAGE:
            raise damaged(path.name) from None
        with archive:
            yield Zipped(archive, path, most or MAX_UNPACKED_BYTES)


def member_names(path: Path) -> list[str]:
    """What a zip file holds, and nothing for any other file."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except _DAMAGE:
        return []


def spelled(member: zipfile.ZipInfo) -> str:
    """A member's name. macOS and Windows write names in their own encodings without saying so."""
    name = member.filename
    if not member.flag_bits & _NAMED_IN_UTF8 and not name.isascii():
        with suppress(HardwayError, UnicodeError):
            name = decode(name.encode("cp437")).text
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def damaged(name: str) -> HardwayError:
    return HardwayError("{name} is damaged or cut short; export or download it again.", name=name)


def _unpacking(member: IO[bytes]) -> IO[bytes]:
    return zstandard.ZstdDecompressor().stream_reader(member, read_across_frames=True)
