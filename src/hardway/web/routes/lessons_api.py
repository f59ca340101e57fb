"""Lessons for programs and for the pages' forms. A lesson is named by its label or its id."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Annotated, Literal

from fastapi import Depends, Query
from pydantic import Field

from hardway.agents import catalog
from hardway.app.reuse import lesson_cards, offered_books, promotion, recall
from hardway.collection import search
from hardway.collection.books import Library
from hardway.lessons import capture, changes, register, standing
from hardway.lessons.lesson import Lesson, Status
from hardway.lessons.register import Filter
from hardway.web.api import Body, IdField, Ids, Json, api_router, once
from hardway.web.context import OPERATOR_ONLY, CurrentSession
from hardway.web.pagination import Paged, PagedIfAsked
from hardway.web.shapes import LessonJson

api = api_router("lessons")


class Matching(Body):
    words: str = ""
    project: str = ""
    stage: str = ""
    tag: str = ""
    status: Status | None = None

    def selection(self, session: CurrentSession) -> search.Selection:
        return Filter(self.words, self.project, self.stage, self.tag, self.status).selection(
            session
        )


@api.get("/lessons")
def list_lessons(
    session: CurrentSession,
    window: Paged,
    asked: Annotated[Filter, Depends()],
    book: Ids = (),
) -> list[LessonJson]:
    """The latest first. `book` names projects by id, in place of `project`."""
    chosen = asked.selection(session)
    chosen = replace(chosen, book_ids=book or chosen.book_ids)
    return [each.as_json() for each in window.fetch(partial(register.find, session, chosen))]


@api.get("/recall")
def recall_lessons(
    session: CurrentSession, text: str, limit: Annotated[int, Query(ge=1, le=1000)] = 10
) -> list[Json]:
    """The active lessons that a text is about, the best first."""
    return [each.as_json() for each in recall.lessons(session, text, limit)]


class Texts(Body):
    title: str | None = None
    text: str | None = None
    recommendation: str | None = None


class Written(Texts):
    """A citation is `SOURCE:PASSAGE`, or `SOURCEvVERSION:PASSAGE` for a fixed version."""

    project: str | None = None
    background: str | None = None
    stage: str | None = None
    tags: str | list[str] | None = None
    author: str | None = None
    day: date | None = Field(None, alias="date")
    citations: list[str] | None = None
    extra: dict[str, str] | None = None


@api.post("/lessons", status_code=201)
@once
def capture_lesson(body: Written, session: CurrentSession) -> LessonJson:
    lesson = Lesson.written(**body.model_dump(exclude={"project"}))
    added = capture.capture(session, lesson, body.project or "")
    return added.as_json() | {"near_duplicates": _alike(session, added.lesson)}


@api.post("/lessons/near-duplicates")
def find_near_duplicates(body: Texts, session: CurrentSession) -> list[Json]:
    """The lessons that say nearly the same as one not yet captured. Nothing is stored."""
    return _alike(session, Lesson.written(**body.model_dump()))


class Bulk(Body):
    """Name the lessons by `ids`, or take all that are `matching`. An empty stage clears it."""

    ids: tuple[IdField, ...] = ()
    matching: Matching | None = None
    stage: str | None = None
    add_tags: str = ""
    remove_tags: str = ""


@api.post("/lessons/bulk")
@once
def change_lessons(body: Bulk, session: CurrentSession) -> Json:
    ids = search.ids(session, body.matching.selection(session)) if body.matching else body.ids
    changed = register.change_all(
        session, ids, stage=body.stage, add_tags=body.add_tags, remove_tags=body.remove_tags
    )
    return {"changed": changed}


class Promotion(Body):
    """`place` names a shelf, as the agent's pages do, and `case` a correction or note on it."""

    place: str
    case: str
    project: str = ""
    stage: str | None = None
    tags: str | list[str] | None = None


@api.post("/lessons/promotions", status_code=201, dependencies=[OPERATOR_ONLY])
@once
def promote_correction(body: Promotion, session: CurrentSession) -> LessonJson:
    promoted, is_new = promotion.promote(
        session,
        catalog.project_for(body.place),
        body.case,
        body.project,
        stage=body.stage,
        tags=body.tags,
    )
    return promoted.as_json() | {"new": is_new}


class Offering(Body):
    """`folder` is that of a project whose agent has used Hardway on this machine."""

    book: IdField
    folder: str


@api.get("/lessons/offers", dependencies=[OPERATOR_ONLY])
def list_offers(session: CurrentSession) -> list[Json]:
    """The books that agents on the server's own machine are offered."""
    return [
        {"book": each.book_id, "folder": each.folder, "lessons": each.count}
        for each in offered_books.listed(session)
    ]


@api.put("/lessons/offers", dependencies=[OPERATOR_ONLY])
@once
def offer_book(body: Offering, session: CurrentSession) -> Json:
    project = offered_books.known_project(body.folder)
    return {"lessons": offered_books.offer(session, Library(session)[body.book], project).count}


@api.delete("/lessons/offers", dependencies=[OPERATOR_ONLY])
@once
def withdraw_book(body: Offering, session: CurrentSession) -> Json:
    offered_books.withdraw(session, Library(session)[body.book], body.folder)
    return {"withdrawn": 1}


@api.get("/lessons/{name}")
def read_lesson(name: str, session: CurrentSession) -> LessonJson:
    return standing.get(session, name).as_json()


@api.get("/lessons/{name}/versions")
def list_versions(name: str, session: CurrentSession, window: PagedIfAsked) -> list[Json]:
    versions = changes.versions(session, standing.get(session, name))
    return [each.as_json() for each in window.of(versions)]


class Revised(Written):
    """`revision` is the version that the edit began from. If there is a later one, the reply is 409."""

    revision: int | None = None


@api.patch("/lessons/{name}")
@once
def revise_lesson(name: str, body: Revised, session: CurrentSession) -> LessonJson:
    return capture.revise(session, name, **body.model_dump()).as_json()


class NewStatus(Body):
    status: Literal["active", "superseded", "retired"]
    superseded_by: str = ""
    built_into: str = ""


@api.put("/lessons/{name}/status")
@once
def set_status(name: str, body: NewStatus, session: CurrentSession) -> LessonJson:
    match body.status:
        case "superseded":
            return capture.supersede(session, name, body.superseded_by).as_json()
        case "retired":
            return capture.retire(session, name, body.built_into).as_json()
    return capture.reactivate(session, name).as_json()


@api.put("/lessons/{name}/card")
@once
def study_lesson(name: str, session: CurrentSession, deck: str = "") -> Json:
    """Make the lesson's flashcard, or bring it up to date."""
    card, is_new = lesson_cards.study(session, name, deck)
    return {"id": card.id, "new": is_new}


def _alike(session: CurrentSession, lesson: Lesson) -> list[Json]:
    return [
        {"id": each.id, "ref": each.lesson.label, "title": each.lesson.title}
        for each in register.near_duplicates(session, lesson)
    ]
