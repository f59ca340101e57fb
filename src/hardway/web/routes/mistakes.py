"""The mistake book: its library, the form, one mistake, and the redo sheet."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Literal

from fastapi import APIRouter, Response

from hardway.accounts import access
from hardway.accounts.access import Role
from hardway.collection import index, search, store
from hardway.collection.books import Kind, Library
from hardway.collection.photos import recognition
from hardway.collection.search import Selection
from hardway.grading import suggest_error_type
from hardway.study.mistakes import advice, capture, completion, library, standing, vocabulary
from hardway.study.mistakes.library import Filter, Status
from hardway.study.mistakes.mistake import LABELS, NO_SUBJECT, Mistake
from hardway.study.tutor import notes
from hardway.web.api import Body, IdField, Json, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import Paged, PageNumber, Paging
from hardway.web.photo_texts import READS_PHOTOS_LATER
from hardway.web.query_choices import ChosenMistakes
from hardway.web.renderer import Page
from hardway.web.shapes import MistakeJson

pages = APIRouter()
api = api_router("mistakes")

SHEET_SIZE = 500


@pages.get("/mistakes")
def library_page(
    page: Page, session: CurrentSession, chosen: ChosenMistakes, number: PageNumber = 1
) -> Response:
    selection = chosen.selection(session)
    overview = library.overview(session, selection)
    paging = Paging(number, overview.total)
    in_subject = Filter(subject=chosen.subject).selection(session)
    return page.render(
        "mistakes/library.html",
        chosen=chosen,
        is_filtered=replace(chosen, words="") != Filter(),
        is_empty=not search.ids(session, Selection(kind=Kind.MISTAKE), limit=1),
        subjects=Library(session).of_kind(Kind.MISTAKE),
        choices={n: search.label_counts(session, in_subject, n) for n in (*LABELS, index.TAG)},
        overview=overview,
        due=search.count(session, library.with_status(session, selection, Status.DUE)),
        advice=advice.where_to_start(session, selection, session.words),
        groups=library.grouped(session, selection, paging.size, paging.offset),
        paging=paging,
        vocabulary=vocabulary,
    )


@pages.get("/mistakes/new")
def new_form(
    page: Page, session: CurrentSession, subject: str = "", chapter: str = "", source: str = ""
) -> Response:
    earlier = completion.earlier(session)
    subject = subject or earlier.carried_over.subject
    blank = replace(earlier.carried_over, subject=subject, chapter=chapter, source=source)
    return page.render(
        "mistakes/form.html",
        saved=None,
        mistake=blank,
        earlier=earlier.values,
        subjects=Library(session).editable(Kind.MISTAKE),
        vocabulary=vocabulary,
        **_about_photos(blank),
    )


@pages.get("/mistakes/sheet")
def redo_sheet(
    page: Page,
    session: CurrentSession,
    chosen: ChosenMistakes,
    room: Literal["little", "some", "plenty"] = "some",
    number: PageNumber = 1,
) -> Response:
    selection = chosen.selection(session)
    paging = Paging(number, search.count(session, selection), SHEET_SIZE)
    # As they were logged, so that the questions of one page, and the parts of one, keep their order.
    found = list(library.by_chapter(session, selection, paging.size, paging.offset, as_logged=True))
    kept = notes.of_mistakes(session, (saved.id for saved in found))
    return page.render("mistakes/sheet.html", found=found, paging=paging, room=room, kept=kept)


@pages.get("/mistakes/{entry_id}")
def mistake_page(entry_id: Id, page: Page, session: CurrentSession) -> Response:
    saved = standing.get(session, entry_id)
    return page.render(
        "mistakes/mistake.html",
        saved=saved,
        model_notes=notes.of_mistake(session, entry_id),
        on_ladder=Library(session)[saved.entry.book_id].policy.rules.pass_or_fail,
        revisions=store.revisions(session, saved.entry)[:-1],
        vocabulary=vocabulary,
    )


@pages.get("/mistakes/{entry_id}/edit")
def edit_form(entry_id: Id, page: Page, session: CurrentSession) -> Response:
    saved = standing.get(session, entry_id)
    access.require(session, saved.entry.book_id, Role.EDITOR)
    return page.render(
        "mistakes/form.html",
        saved=saved,
        mistake=replace(saved.mistake, importance=saved.importance),
        earlier=completion.earlier(session).values,
        subjects=Library(session).editable(Kind.MISTAKE),
        vocabulary=vocabulary,
        **_about_photos(saved.mistake),
    )


def _about_photos(mistake: Mistake) -> Json:
    """For the form; static/js/mistakes/photos.js describes the state."""
    photos = [
        {"name": name, "edit": mistake.edit_of(name).as_json(), "kept": name not in mistake.photos}
        for name in (*mistake.photos, *mistake.kept_photos)
    ]
    return {
        "photo_state": {"photos": photos, "waiting": []},
        "can_read_photos": recognition.is_installed(),
    }


@api.get("/mistakes")
def list_mistakes(
    session: CurrentSession, chosen: ChosenMistakes, window: Paged
) -> list[MistakeJson]:
    """By subject and chapter, the latest first within each."""
    found = window.fetch(partial(library.by_chapter, session, chosen.selection(session)))
    return [each.as_json() for each in found]


class Written(Body):
    """An empty `type` asks for a suggestion, and `none` leaves it unset.

    `photo_edits` gives the recipe of each clean photo, as `POST /photos` returned it.
    """

    title: str | None = None
    mistake: str | None = None
    answer: str | None = None
    subject: str | None = None
    chapter: str | None = None
    grade: str | None = None
    question_type: str | None = None
    type: str | None = None
    tags: list[str] | str | None = None
    importance: str | None = None
    source: str | None = None
    takeaway: str | None = None
    photos: list[str] | None = None
    kept_photos: list[str] | None = None
    photo_edits: dict[str, Json] | None = None
    day: date | None = None
    extra: dict[str, str] | None = None


@api.post("/mistakes", status_code=201, dependencies=[READS_PHOTOS_LATER])
@once
def log_mistake(body: Written, session: CurrentSession) -> MistakeJson:
    """Log a mistake, or count a repeat of one."""
    logged = capture.log(session, Mistake.written(**body.model_dump()))
    return logged.standing.as_json() | {"repeat": logged.is_repeat}


class Rewritten(Written):
    """If the stored takeaway is no longer `takeaway_was`, the one given is added to it."""

    revision: IdField | None = None
    takeaway_was: str | None = None


@api.patch("/mistakes/{entry_id}", dependencies=[READS_PHOTOS_LATER])
@once
def edit_mistake(entry_id: Id, body: Rewritten, session: CurrentSession) -> MistakeJson:
    """Change the values given. With `revision`, it is refused if the mistake has moved on."""
    return capture.edit(session, entry_id, **body.model_dump()).as_json()


@api.post("/mistakes/suggestions")
def suggest_type_and_tags(body: Written, session: CurrentSession) -> Json:
    """An error type and tags for a mistake that is still being written. Stores nothing."""
    found = suggest_error_type(body.mistake or "", body.answer or "")
    written = f"{body.title or ''}\n{body.answer or ''}"
    return {
        "type": found and found.type,
        "type_name": found and session.words.gettext(vocabulary.TYPE_NAMES[found.type]),
        "reason": found and session.words.gettext(vocabulary.EVIDENCE[found.evidence]),
        "tags": completion.suggest_tags(
            session, body.subject or NO_SUBJECT, body.chapter or "", written
        ),
    }
