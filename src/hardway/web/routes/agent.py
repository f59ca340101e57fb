"""What a coding agent has been taught, on every shelf that this machine knows.

An entry's id is whatever its file says, slashes included, so it travels in the query or the body.
"""

from typing import Annotated, Any, Literal, get_type_hints

from fastapi import APIRouter, Query, Response
from pydantic import create_model

from hardway.agents import entry_file, payload, reports
from hardway.agents.counters import Counts
from hardway.agents.entry import Entry
from hardway.app import agent_memory
from hardway.app.reuse import promotion
from hardway.app.today.agent import unapproved_paths
from hardway.web.api import Body, api_router, once
from hardway.web.context import OPERATOR_ONLY, CurrentSession
from hardway.web.pagination import PageNumber, Paging
from hardway.web.renderer import Page

pages = APIRouter(dependencies=[OPERATOR_ONLY])
api = api_router("agent memory")
api.dependencies.append(OPERATOR_ONLY)

EntryId = Annotated[str, Query(alias="id")]


@pages.get("/agent")
def memory_page(
    page: Page,
    words: str = "",
    place: str = "",
    order: agent_memory.Order = "",
    retired: bool = False,
    number: PageNumber = 1,
) -> Response:
    found = agent_memory.overview(page.session, words, place, order, retired=retired)
    paging = Paging(number, len(found.entries))
    return page.render(
        "agent/memory.html",
        words=words,
        place=place,
        order=order,
        retired=retired,
        shelves=found.shelves,
        unapproved=unapproved_paths(),
        totals=found.totals,
        shown=paging.of(found.entries),
        paging=paging,
    )


@pages.get("/agent/{place}")
def entry_page(place: str, entry_id: EntryId, page: Page) -> Response:
    found = agent_memory.find(page.session, place, entry_id)
    guards = agent_memory.guards_of(page.session, place, entry_id)
    promoted = promotion.lesson_of(page.session, found.entry)
    return page.render("agent/entry.html", found=found, guards=guards, promoted=promoted)


@pages.get("/agent/{place}/edit")
def edit_page(place: str, entry_id: EntryId, page: Page) -> Response:
    return page.render("agent/edit.html", found=agent_memory.find(page.session, place, entry_id))


class Changes(Body):
    """Lists are written an item to a line. An empty `retired` brings the entry back."""

    id: str
    version: str = ""
    title: str | None = None
    summary: str | None = None
    retired: str | None = None
    rules: str | None = None
    applies_when: str | None = None
    keywords: str | None = None


def _entry_keys() -> dict[str, Any]:
    """Those of `reports.in_full`, which follow MistakebookSkill, with their types."""
    types = get_type_hints(Entry) | {"guards": list[dict[str, str | list[str]]]}
    keys = {key: (types[name], ...) for key, name in payload.FIELDS.items()}
    keys |= dict.fromkeys(payload.of_counts(Counts()), (int, ...))
    keys |= {"scope": (str, ...), "path": (str, ...), "trusted": (bool, ...)}
    return keys | dict.fromkeys(["redacted", "hidden"], (list[str], ()))


@api.patch(
    "/agent/{place}",
    response_model=create_model("AgentEntry", **_entry_keys()),
    response_model_exclude_unset=True,
)
@once
def edit_entry(place: str, body: Changes, session: CurrentSession) -> dict[str, Any]:
    changes = body.model_dump(exclude={"id", "version"}, exclude_none=True)
    for name in changes.keys() & {"rules", "applies_when", "keywords"}:
        changes[name] = entry_file.items_in(changes[name])
    return reports.in_full(agent_memory.edit(session, place, body.id, changes, body.version))


class Decision(Body):
    hash: str
    status: Literal["on", "off"]


@api.post("/agent/{place}/guards")
@once
def decide_guard(place: str, body: Decision, session: CurrentSession) -> agent_memory.GuardState:
    """Approve a guard by its content hash, or turn it off on this machine."""
    return agent_memory.decide_guard(session, place, body.hash, body.status)
