"""How each entry has fared on this machine, as a log that the hook can add to without a lock."""

from __future__ import annotations

import os

from hardway.agents import files, instants
from hardway.agents.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from hardway.agents.shelves import Shelf

HIT, RETRIEVAL, REPEAT, BLOCK, DISMISSAL = "hits", "retrievals", "repeats", "blocks", "dismissals"
_LOG = "counts.log"
_HISTORY = "counts-history.log"  # the lines that were summed, which only the weekly review reads
_COMPACT_FROM_BYTES = 128 * 1024


class Counts(Record):
    hits: int = 0  # it helped
    retrievals: int = 0  # it was shown
    repeats: int = 0  # the mistake was made again
    blocks: int = 0  # its guard denied a call
    dismissals: int = 0  # it was shown and did not apply
    last_used: int = 0  # seconds since 1970


def add(shelf: Shelf, ids: Iterable[str], kind: str, count: int = 1, at: int | None = None) -> None:
    at = instants.now() if at is None else at
    files.append(shelf.state_path(_LOG), [f"{each}\t{kind}\t{count}\t{at}" for each in ids])


def raise_to(shelf: Shelf, wanted: Mapping[str, Counts]) -> None:
    """Carry counts over from elsewhere. Doing so twice adds nothing."""
    held = read(shelf)
    for entry_id, counts in wanted.items():
        for kind in (HIT, RETRIEVAL, REPEAT, BLOCK, DISMISSAL):
            if (more := getattr(counts, kind) - getattr(held.get(entry_id, Counts), kind)) > 0:
                add(shelf, [entry_id], kind, more, counts.last_used)


def read(shelf: Shelf, kinds: tuple[str, ...] = ()) -> dict[str, Counts]:
    """By entry id. Naming `kinds` skips the other lines unparsed."""
    totals: dict[str, dict[str, int]] = {}
    for (entry_id, kind), (count, at) in _totals(shelf, kinds).items():
        fields = totals.setdefault(entry_id, {"last_used": 0})
        fields[kind] = count
        if kind != DISMISSAL:
            fields["last_used"] = max(at, fields["last_used"])
    return {entry_id: Counts(**fields) for entry_id, fields in totals.items()}


def between(shelf: Shelf, start: int, end: int) -> list[tuple[str, str]]:
    """The entry id and kind of each single count made in these seconds. A sum has no one time."""
    text = "\n".join(files.read_text(shelf.state_path(name)) for name in (_HISTORY, _LOG))
    rows = (line.split("\t") for line in text.split("\n"))
    single = (row for row in rows if len(row) == 4 and row[2] == "1" and row[3].isdecimal())
    return [(entry_id, kind) for entry_id, kind, _, at in single if start <= int(at) < end]


def compact(shelf: Shelf) -> None:
    """Sum a long log, and mark each sum with a plus. A count added meanwhile can be lost."""
    path = shelf.state_path(_LOG)
    if os.path.exists(path) and os.path.getsize(path) > _COMPACT_FROM_BYTES:
        rows, lines = _totals(shelf, ()).items(), files.read_text(path).splitlines()
        files.append(shelf.state_path(_HISTORY), [line for line in lines if "\t+" not in line])
        files.write(path, "".join(f"{i}\t{kind}\t+{n}\t{at}\n" for (i, kind), (n, at) in rows))


def _totals(shelf: Shelf, kinds: tuple[str, ...]) -> dict[tuple[str, str], tuple[int, int]]:
    text = files.read_text(shelf.state_path(_LOG))
    lines = text.split("\n")
    if kinds:
        lines = [line for kind in kinds if kind in text for line in lines if f"\t{kind}\t" in line]
    totals: dict[tuple[str, str], tuple[int, int]] = {}
    for line in lines:
        try:
            entry_id, kind, count, at = line.split("\t")
            total, latest = totals.get((entry_id, kind), (0, 0))
            totals[entry_id, kind] = total + int(count), max(latest, int(at))
        except ValueError:
            continue  # the end of the file, or a line cut short by a crash
    return totals
