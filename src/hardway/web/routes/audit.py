"""Reading the audit log."""

from functools import partial

from fastapi import APIRouter, Response

from hardway.accounts import audit_log
from hardway.collection.books import Library
from hardway.web.api import IdField, api_router
from hardway.web.context import CurrentSession
from hardway.web.pagination import Paged, PageNumber, Paging
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("members and audit")


@pages.get("/audit")
def audit_page(
    page: Page, session: CurrentSession, book: IdField | None = None, number: PageNumber = 1
) -> Response:
    paging, library = Paging(number, audit_log.count(session, book)), Library(session)
    return page.render(
        "sharing/audit.html",
        book=library[book] if book is not None and book in library else None,
        records=audit_log.read(session, book, paging.size, paging.offset),
        paging=paging,
        words=session.words,
    )


@api.get("/audit")
def read_audit_log(
    session: CurrentSession, window: Paged, book: IdField | None = None
) -> list[audit_log.Record]:
    """Latest first. One book's log is for its owners, and the whole log for the operator."""
    return window.fetch(partial(audit_log.read, session, book))
