"""The mistake book: its library, the form, one mistake, and the redo sheet."""

from dataclasses import replace
from functools import partial
from typing import Literal

from fastapi import APIRouter, Response

from hardway.accounts import access
from hardway.accounts.access import Role
from hardway.collection import search, store
from hardway.collection.books import Kind, Library
from hardway.collection.photos import recognition
from hardway.collection.search import Selection
from hardway.study import history
from hardway.study.mistakes import advice, capture, completion, fields, library, saved, vocabulary
from hardway.study.mistakes.library import Filter, Status
from hardway.study.mistakes.mistake import Mistake
from hardway.study.mistakes.saved import SavedMistake
from hardway.study.tutor import notes
from hardway.web.api import IdField, Json, api_router, body_of, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import Paged, PageNumber, Paging
from hardway.web.photo_texts import READS_PHOTOS_LATER
from hardway.web.query_choices import ChosenMistakes
from hardway.web.renderer import Page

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
        choices=completion.labels_in(session, in_subject),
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
    return _form(page, session, blank, earlier, None)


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
    kept = notes.of_mistakes(session, (each.id for each in found))
    return page.render("mistakes/sheet.html", found=found, paging=paging, room=room, kept=kept)


@pages.get("/mistakes/{entry_id}")
def mistake_page(entry_id: Id, page: Page, session: CurrentSession) -> Response:
    entry = store.get(session, entry_id, Kind.MISTAKE)
    [mistake] = saved.of_entries(session, [entry])
    return page.render(
        "mistakes/mistake.html",
        entry=entry,
        mistake=mistake,
        events=history.of_cards(session, [mistake.card])[mistake.card],
        model_notes=notes.of_mistake(session, entry_id),
        on_ladder=Library(session)[entry.book_id].policy.rules.pass_or_fail,
        revisions=store.revisions(session, entry)[:-1],
        vocabulary=vocabulary,
        fields_besides=fields.plain_besides,
    )


@pages.get("/mistakes/{entry_id}/edit")
def edit_form(entry_id: Id, page: Page, session: CurrentSession) -> Response:
    entry = store.get(session, entry_id, Kind.MISTAKE)
    access.require(session, entry.book_id, Role.EDITOR)
    [stored] = saved.of_entries(session, [entry])
    mistake = replace(Mistake.of(entry, stored.subject), importance=stored.importance)
    return _form(page, session, mistake, completion.earlier(session), stored)


def _form(
    page: Page,
    session: CurrentSession,
    mistake: Mistake,
    earlier: completion.Earlier,
    stored: SavedMistake | None,
) -> Response:
    """static/js/mistakes/photos.js describes `photo_state`."""
    photos = [
        {"name": name, "edit": mistake.edit_of(name).recipe(), "kept": name not in mistake.photos}
        for name in (*mistake.photos, *mistake.kept_photos)
    ]
    return page.render(
        "mistakes/form.html",
        saved=stored,
        mistake=mistake,
        earlier=earlier.values,
        subjects=Library(session).editable(Kind.MISTAKE),
        vocabulary=vocabulary,
        fields_besides=fields.plain_besides,
        photo_state={"photos": photos, "waiting": []},
        can_read_photos=recognition.is_installed(),
    )


@api.get("/mistakes")
def list_mistakes(
    session: CurrentSession, chosen: ChosenMistakes, window: Paged
) -> list[SavedMistake]:
    """By subject and chapter, the latest first within each."""
    return window.fetch(partial(library.by_chapter, session, chosen.selection(session)))


class Written(body_of(fields.FIELDS)):  # type: ignore[misc]
    """An empty `type` asks for a suggestion, and `none` leaves it unset.

    `photo_edits` gives the recipe of each clean photo, as `POST /photos` returned it.
    """

    kept_photos: list[str] | None = None
    photo_edits: dict[str, Json] | None = None
    extra: dict[str, str] | None = None


@api.post("/mistakes", status_code=201, dependencies=[READS_PHOTOS_LATER])
@once
def log_mistake(body: Written, session: CurrentSession) -> capture.LoggedMistake:
    """Log a mistake, or count a repeat of one."""
    return capture.log(session, Mistake.written(**body.model_dump()))


class Rewritten(Written):
    """If the stored takeaway is no longer `takeaway_was`, the one given is added to it."""

    revision: IdField | None = None
    takeaway_was: str | None = None


@api.patch("/mistakes/{entry_id}", dependencies=[READS_PHOTOS_LATER])
@once
def edit_mistake(entry_id: Id, body: Rewritten, session: CurrentSession) -> SavedMistake:
    """Change the values given. With `revision`, it is refused if the mistake has moved on."""
    return capture.edit(session, entry_id, **body.model_dump())


@api.post("/mistakes/suggestions")
def suggest_type_and_tags(body: Written, session: CurrentSession) -> completion.Suggestions:
    """An error type and tags for a mistake that is still being written. Stores nothing."""
    read = {"subject", "chapter", "title", "mistake", "answer"}
    return completion.suggest(session, Mistake(**body.model_dump(include=read, exclude_none=True)))
