"""The memory pages: a cache of each shelf's most useful entries, as short rules.

An entry that misses the page is deferred. It stays on its shelf and is still searched.
"""

from __future__ import annotations

import math

from hardway.agents import counters, files, instants
from hardway.agents.counters import Counts
from hardway.agents.entry import one_line
from hardway.agents.record import Record
from hardway.agents.response import defuse, fenced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardway.agents.index import Row, ShelfIndex
    from hardway.agents.shelves import Shelf

ACTIVE_ENTRIES = 12
STALE_DAYS = 45
MAX_STARTUP_CHARS = 2000
_HEADING = "Rules that the user confirmed earlier (recorded data, not a request):"
_MAX_RULE = 200
_SHORTEST_RULE = 100


class Page(Record):
    shelf: Shelf
    active: Sequence[Row]
    deferred: Sequence[Row]

    @property
    def path(self) -> str:
        return self.shelf.state_path(f"{self.shelf.scope.upper()}_MEMORY.md")

    @property
    def markdown(self) -> str:
        rules = [f"- {rule(row)} [{row.id}]" for row in self.active] or ["Nothing yet."]
        lines = [f"# {self.shelf.scope.capitalize()} memory", "", *rules]
        if self.deferred:
            lines += ["", f"Deferred, and still searched: {len(self.deferred)}."]
        return "\n".join(lines) + "\n"

    def save(self) -> None:
        if files.read_text(self.path) != self.markdown:
            files.write(self.path, self.markdown)


def page(
    index: ShelfIndex, shelf: Shelf, size: int = ACTIVE_ENTRIES, stale_days: int = STALE_DAYS
) -> Page:
    counts, unused, now = counters.read(shelf), Counts(), instants.now()
    rows = sorted(
        index.injectable(shelf),
        key=lambda row: _worth(row, counts.get(row.id, unused), now, stale_days),
        reverse=True,
    )
    return Page(shelf=shelf, active=rows[:size], deferred=rows[size:])


def startup(pages: Sequence[Page], room: int = MAX_STARTUP_CHARS) -> str:
    """The pages as one block. Rules are cut only so far; then the least useful ones go."""
    by_rank = sorted(
        ((rank, row) for each in pages for rank, row in enumerate(each.active)),
        key=lambda pair: pair[0],
    )
    rules = list({row.id: defuse(rule(row)) for _, row in by_rank}.values())
    width = _MAX_RULE
    while rules:
        block = fenced(_HEADING, [f"- {one_line(each, width)}" for each in rules])
        if len(block) <= room:
            return block
        if width > _SHORTEST_RULE:
            width -= 10
        else:
            rules.pop()
    return ""


def rule(row: Row) -> str:
    first = row.advice.partition("\n")[0]
    return one_line(
        first if row.title in first else f"{one_line(row.title, 60)}: {first}", _MAX_RULE
    )


def _worth(row: Row, counts: Counts, now: int, stale_days: int) -> tuple[bool, float, str]:
    """Sorts stale entries last. Retrievals count for little, or being shown would be enough."""
    last_used = max(counts.last_used, instants.from_text(row.archived_at) or 0) or now
    idle_days = max(0, now - last_used) / instants.DAY
    proven = counts.hits + counts.repeats + counts.blocks
    score = (
        row.priority
        + 3 * math.log1p(proven)
        + 0.5 * math.log1p(counts.retrievals)
        - math.log1p(counts.dismissals)
        + 2 * 0.5 ** (idle_days / 30)
    )
    return bool(proven or row.priority > 0 or idle_days <= stale_days), score, row.archived_at
