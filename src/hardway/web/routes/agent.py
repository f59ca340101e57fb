"""What a coding agent has been taught, on every shelf that this machine knows.

An entry's id is whatever its file says, slashes included, so it travels in the query or the body.
"""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from hardway.agents import catalog, entry_file
from hardway.agents.guards import review
from hardway.app.reuse import promotion
from hardway.app.today.agent import unapproved_paths
from hardway.web.api import Body, Json, api_router, once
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
    order: Literal["", "hits", "repeats", "blocks"] = "",
    retired: bool = False,
    number: PageNumber = 1,
) -> Response:
    found = catalog.entries(words=words, retired=retired)
    shelves = {listed.place: listed for listed in found}
    shown = [listed for listed in found if place in ("", listed.place)]
    if order:
        shown.sort(key=lambda listed: -getattr(listed.counts, order))
    paging = Paging(number, len(shown))
    return page.render(
        "agent/memory.html",
        words=words,
        place=place,
        order=order,
        retired=retired,
        shelves=shelves,
        unapproved=unapproved_paths(),
        totals={
            name: sum(getattr(listed.counts, name) for listed in shown)
            for name in ("retrievals", "hits", "repeats", "blocks")
        },
        shown=paging.of(shown),
        paging=paging,
    )


@pages.get("/agent/{place}")
def entry_page(place: str, entry_id: EntryId, page: Page) -> Response:
    project = catalog.project_for(place)
    found = catalog.find(project, entry_id)
    guards = {each.hash: each for each in review.guards(project) if each.entry.id == entry_id}
    promoted = promotion.lesson_of(page.session, found.entry)
    return page.render("agent/entry.html", found=found, guards=guards.values(), promoted=promoted)


@pages.get("/agent/{place}/edit")
def edit_page(place: str, entry_id: EntryId, page: Page) -> Response:
    return page.render("agent/edit.html", found=catalog.find(catalog.project_for(place), entry_id))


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


@api.patch("/agent/{place}")
@once
def edit_entry(place: str, body: Changes, session: CurrentSession) -> Json:
    project = catalog.project_for(place)
    changes: Json = body.model_dump(exclude={"id", "version"}, exclude_none=True)
    for name in changes.keys() & {"rules", "applies_when", "keywords"}:
        changes[name] = entry_file.items_in(changes[name])
    return catalog.edit(project, body.id, changes, body.version).as_json()


class Decision(Body):
    hash: str
    status: Literal["on", "off"]


@api.post("/agent/{place}/guards")
@once
def decide_guard(place: str, body: Decision, session: CurrentSession) -> Json:
    """Approve a guard by its content hash, or turn it off on this machine."""
    chosen = review.named(catalog.project_for(place), [body.hash])
    (review.approve if body.status == "on" else review.turn_off)(chosen)
    return body.model_dump()
