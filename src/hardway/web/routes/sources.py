"""Sources: adding them, and the reader in which lessons are captured."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile

from hardway.accounts import access
from hardway.accounts.access import Role
from hardway.base.limits import LARGEST_ID
from hardway.collection.books import Kind, Library
from hardway.lessons import changes, standing
from hardway.lessons.sources import catalog, documents, store
from hardway.lessons.sources.passage import Document
from hardway.web.api import Body, Ids, Json, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import Paged, PageNumber, Paging
from hardway.web.renderer import Page
from hardway.web.shapes import SourceJson

pages = APIRouter()
api = api_router("sources")

Version = Annotated[int | None, Query(ge=1, le=LARGEST_ID)]
Field = Annotated[str, Form()]


@pages.get("/sources")
def sources_page(
    page: Page, session: CurrentSession, lesson: str = "", number: PageNumber = 1
) -> Response:
    """`lesson` names one that is looking for a passage to cite."""
    paging = Paging(number, catalog.count(session))
    return page.render(
        "lessons/sources.html",
        paging=paging,
        found=catalog.listed(session, (), paging.size, paging.offset),
        citing=standing.get(session, lesson) if lesson else None,
    )


@pages.get("/sources/new")
def add_page(page: Page, session: CurrentSession, project: str = "") -> Response:
    projects = Library(session).editable(Kind.LESSON)
    return page.render("lessons/source_form.html", source=None, project=project, projects=projects)


@pages.get("/sources/{source_id}/update")
def update_page(source_id: Id, page: Page, session: CurrentSession) -> Response:
    source = store.get(session, source_id)
    access.require(session, source.book_id, Role.EDITOR)
    return page.render("lessons/source_form.html", source=source)


@pages.get("/sources/{source_id}")
def reader_page(
    source_id: Id, page: Page, session: CurrentSession, version: Version = None, lesson: str = ""
) -> Response:
    found = catalog.read(session, source_id, version)
    return page.render(
        "lessons/reader.html",
        reading=found,
        changed=list(changes.of_source(session, found.source, found.version)),
        citing=standing.get(session, lesson) if lesson else None,
        day_of=session.day_of,
    )


@api.get("/sources")
def list_sources(session: CurrentSession, window: Paged, book: Ids = ()) -> list[SourceJson]:
    """The latest first."""
    return [each.as_json() for each in window.fetch(partial(catalog.listed, session, book))]


@api.get("/sources/{source_id}")
def read_source(source_id: Id, session: CurrentSession, version: Version = None) -> SourceJson:
    return catalog.read(session, source_id, version).as_json()


@api.get("/sources/{source_id}/changes")
def list_changes(
    source_id: Id, session: CurrentSession, window: Paged, version: Version = None
) -> list[Json]:
    """The passages that a version changed; by default, the current version."""
    source = store.get(session, source_id)
    found = list(changes.of_source(session, source, version or source.version))
    return [changes.passage_json(number, pieces) for number, pieces in window.of(found)]


class Pasted(Body):
    text: str
    title: str = ""
    project: str = ""


@api.post("/sources", status_code=201)
@once
def paste_source(body: Pasted, session: CurrentSession) -> SourceJson:
    """Add Markdown or plain text. The same text, sent again, adds nothing."""
    return _added(session, body.project, documents.of_text(body.text, body.title))


@api.post("/sources/file", status_code=201)
@once
def upload_source(
    file: UploadFile, session: CurrentSession, title: Field = "", project: Field = ""
) -> SourceJson:
    """Add a Markdown, text, DOCX or PDF file. The same file, sent again, adds nothing."""
    return _added(session, project, documents.of_file(file.file, file.filename or "", title))


class PastedVersion(Body):
    """`after` is the version that this one follows. If there is a later one, the reply is 409."""

    text: str
    after: int | None = None


@api.post("/sources/{source_id}/versions", status_code=201)
@once
def paste_version(source_id: Id, body: PastedVersion, session: CurrentSession) -> SourceJson:
    return _updated(session, source_id, documents.of_text(body.text), body.after)


@api.post("/sources/{source_id}/versions/file", status_code=201)
@once
def upload_version(
    source_id: Id,
    file: UploadFile,
    session: CurrentSession,
    after: Annotated[int | None, Form(ge=0, le=LARGEST_ID)] = None,
) -> SourceJson:
    return _updated(session, source_id, documents.of_file(file.file, file.filename or ""), after)


class Renamed(Body):
    title: str


@api.patch("/sources/{source_id}")
@once
def rename_source(source_id: Id, body: Renamed, session: CurrentSession) -> SourceJson:
    catalog.rename(session, source_id, body.title)
    return catalog.read(session, source_id).as_json()


@api.delete("/sources/{source_id}")
@once
def delete_source(source_id: Id, session: CurrentSession) -> Json:
    catalog.remove(session, source_id)
    return {"deleted": 1}


def _added(session: CurrentSession, project: str, document: Document) -> Json:
    source, is_new = catalog.add_once(session, project, document)
    return catalog.read(session, source.id).as_json() | {"new": is_new}


def _updated(
    session: CurrentSession, source_id: int, document: Document, after: int | None
) -> Json:
    store.add_version(session, source_id, document, after)
    return catalog.read(session, source_id).as_json() | {"new": session.last_write is not None}
