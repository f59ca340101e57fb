"""Every agent's shelf on this machine, as the operator reads and changes it through the server."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from hardway.accounts import Session, access
from hardway.agents import catalog
from hardway.agents.catalog import Found, Listed
from hardway.agents.guards import review
from hardway.agents.shelves import Project

Order = Literal["", "hits", "repeats", "blocks"]  # empty for the latest, or the best match


@dataclass(frozen=True)
class Overview:
    entries: list[Listed]
    shelves: dict[str, Listed]  # an entry of each place that has any, whichever was asked for

    @property
    def totals(self) -> dict[str, int]:
        names = ("retrievals", "hits", "repeats", "blocks")
        return {name: sum(getattr(each.counts, name) for each in self.entries) for name in names}


@dataclass(frozen=True)
class GuardState:
    hash: str
    status: Literal["on", "off"]


def overview(session: Session, words: str, place: str, order: Order, *, retired: bool) -> Overview:
    access.require_operator(session)
    found = catalog.entries(words=words, retired=retired)
    shown = [listed for listed in found if place in ("", listed.place)]
    if order:
        shown.sort(key=lambda listed: -getattr(listed.counts, order))
    return Overview(shown, {listed.place: listed for listed in found})


def find(session: Session, place: str, entry_id: str) -> Found:
    return catalog.find(_project(session, place), entry_id)


def guards_of(session: Session, place: str, entry_id: str) -> list[review.Shelved]:
    """Each once, though the entry may be on both shelves."""
    guards = review.guards(_project(session, place))
    return list({each.hash: each for each in guards if each.entry.id == entry_id}.values())


def edit(
    session: Session, place: str, entry_id: str, changes: Mapping[str, Any], version: str
) -> Found:
    return catalog.edit(_project(session, place), entry_id, changes, version)


def decide_guard(
    session: Session, place: str, name: str, status: Literal["on", "off"]
) -> GuardState:
    decide = review.approve if status == "on" else review.turn_off
    decide(_project(session, place), [name])
    return GuardState(name, status)


def _project(session: Session, place: str) -> Project:
    access.require_operator(session)
    return catalog.project_for(place)
