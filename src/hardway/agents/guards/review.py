"""Listing guards, approving them and turning them off."""

from __future__ import annotations

from collections.abc import Iterable

from hardway.agents import approvals, entry_file, payload
from hardway.agents.entry import Entry, Guard
from hardway.agents.index import ShelfIndex
from hardway.agents.record import Record
from hardway.agents.shelves import Project, Shelf
from hardway.base.errors import HardwayError, NotFoundError

_SHORTEST_HASH = 4


class Shelved(Record):
    """A guard where it stands. An entry on both shelves has each of its guards twice."""

    guard: Guard
    status: str
    entry: Entry
    shelf: Shelf
    path: str

    @property
    def hash(self) -> str:
        return self.guard.hash(self.entry.id)


def guards(project: Project) -> list[Shelved]:
    found = []
    with ShelfIndex(project) as index:
        for shelf in project.own_shelves():
            decided = approvals.decisions(shelf)
            for row in index.guarded(shelf):
                entry = entry_file.read(row.path).redacted()
                for guard in entry.guards:
                    decision = decided.get(guard.hash(entry.id))
                    status = decision.status if decision else approvals.WAITING
                    found.append(
                        Shelved(guard=guard, status=status, entry=entry, shelf=shelf, path=row.path)
                    )
    return found


def waiting(project: Project) -> list[Shelved]:
    return [each for each in guards(project) if each.status == approvals.WAITING]


def _named(project: Project, names: Iterable[str]) -> list[Shelved]:
    """The guards with these hashes, which may be cut short, or on the entries with these ids."""
    everything, found = guards(project), []
    for name in names:
        of_entry = [each for each in everything if each.entry.id == name]
        by_hash = [x for x in everything if len(name) >= _SHORTEST_HASH and x.hash.startswith(name)]
        if not of_entry and len({each.hash for each in by_hash}) != 1:
            raise NotFoundError(
                "No single guard is named {name}; see `hardway agent guard list`.", name=name
            )
        found += of_entry or by_hash
    return found


def approve(project: Project, names: Iterable[str] | None = None) -> list[Shelved]:
    """With no names, every guard that waits."""
    chosen = waiting(project) if names is None else _named(project, names)
    for each in chosen:
        payload.read_guards(each.guard.stored_form())
        if not approvals.may_inject(each.shelf, entry_file.read(each.path)):
            raise HardwayError("This shelf is not trusted yet; run `hardway agent trust` first.")
    return _decide(chosen, approvals.ON)


def turn_off(project: Project, names: Iterable[str] | None = None) -> list[Shelved]:
    """With no names, every guard. It holds on this machine only: no entry's file changes."""
    return _decide(guards(project) if names is None else _named(project, names), approvals.OFF)


def _decide(chosen: list[Shelved], status: str) -> list[Shelved]:
    for each in chosen:
        approvals.decide(each.shelf, each.path, each.entry.id, [each.guard], status)
    return [each.but(status=status) for each in chosen]
