"""Files that several processes share without a lock: replaced whole, or appended to."""

from __future__ import annotations

import json
import os
from _blake2 import blake2b  # `hashlib` would load OpenSSL, for 3 ms a prompt

from hardway.base.folders import make_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PRIVATE, _SHARED = 0o600, 0o666


def digest(text: str, size: int = 6, key: bytes = b"") -> str:
    """A hash of `size` bytes, in hex."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size, key=key).hexdigest()


def decode(raw: bytes) -> str:
    """Text as any editor or shell saved it, with plain line ends. May raise UnicodeError."""
    text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str) -> str:
    """One of our own files, or nothing if it is not there."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read().lstrip("\ufeff")
    except (FileNotFoundError, NotADirectoryError):
        return ""


def read_object(path: str) -> dict[str, Any]:
    """One of our own JSON files, or an empty object if it is missing or damaged."""
    try:
        value = json.loads(read_text(path))
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []


def write(path: str, text: str | bytes, mode: int = PRIVATE, *, durable: bool = False) -> None:
    """Replace a file in one step. `durable` waits for the disk, for what cannot be rebuilt."""
    folder = os.path.dirname(path)
    make_folder(folder)
    draft = os.path.join(folder, f".{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode(errors="replace") if isinstance(text, str) else text)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except BaseException:
        remove(draft)
        raise


def write_shared(path: str, text: str | bytes) -> None:
    """A file that is the user's to edit. It keeps its permissions, whatever the umask."""
    mode = os.stat(path).st_mode & 0o777 if os.path.exists(path) else None
    write(path, text, _SHARED if mode is None else mode, durable=True)
    if mode is not None:
        os.chmod(path, mode)


def append(path: str, lines: list[str]) -> None:
    """Add lines in one write, which the system keeps whole beside other writers."""
    if not lines:
        return
    make_folder(os.path.dirname(path))
    with open(path, "ab", 0, opener=lambda name, flags: os.open(name, flags, PRIVATE)) as file:
        file.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))


def remove(path: str) -> None:
    try:  # noqa: SIM105 (contextlib is too slow to import)
        os.remove(path)
    except FileNotFoundError:
        pass
