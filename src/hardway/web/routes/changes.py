"""Recent changes, and undoing one of them."""

from itertools import groupby

from fastapi import APIRouter, Response

from hardway.app.upkeep import changes
from hardway.app.upkeep.changes import Change
from hardway.app.upkeep.undo import Undone, undo_change
from hardway.web.api import api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import PagedIfAsked
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("changes")


@pages.get("/changes")
def changes_page(page: Page, session: CurrentSession) -> Response:
    runs = groupby(changes.recent(session), lambda change: change.action)
    return page.render("changes.html", runs=[list(run) for _, run in runs])


@api.get("/changes")
def list_changes(session: CurrentSession, window: PagedIfAsked) -> list[Change]:
    """Your changes that have not been undone, the latest first."""
    return window.of(changes.recent(session))


@api.post("/changes/{operation_id}/undo")
@once
def undo_one(operation_id: Id, session: CurrentSession) -> Undone:
    """Undo this change and no other. If later work depends on it, the reply is 409."""
    return undo_change(session, operation_id)
