"""The library of decks, one deck's list, and the starter decks."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from hardway.accounts import settings
from hardway.collection import index, search
from hardway.collection.books import Kind, Library
from hardway.collection.search import Selection
from hardway.study import stats
from hardway.study.flashcards import card_filters, decks, saved, starters
from hardway.study.flashcards.card_filters import Status
from hardway.web.api import Body, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import PageNumber, Paging
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("flashcards")

_HINT_DISMISSED = "decks.hint_dismissed"


@pages.get("/decks")
def library_page(page: Page, session: CurrentSession) -> Response:
    tiles = decks.tiles(session)
    return page.render(
        "decks/library.html",
        tiles=tiles,
        strip=stats.stats(session) if tiles else None,
        starters=starters.available(),
        show_hint=not settings.preference(session, _HINT_DISMISSED),
    )


@pages.get("/decks/{deck_id}")
def deck_page(
    deck_id: Id,
    page: Page,
    session: CurrentSession,
    words: str = "",
    tag: Annotated[tuple[str, ...], Query(max_length=50)] = (),
    status: Status | Literal[""] = "",
    number: PageNumber = 1,
) -> Response:
    deck = decks.get(session, deck_id)
    whole = Selection(book_ids=(deck.id,))
    chosen = Selection(words, book_ids=(deck.id,), tags=tag)
    chosen = card_filters.narrowed(session, chosen, status or None)
    paging = Paging(number, search.count(session, chosen))
    found = list(search.find(session, chosen, limit=paging.size, offset=paging.offset))
    library = Library(session)
    return page.render(
        "decks/deck.html",
        tile=decks.tiles(session, deck)[0],
        parent=library[deck.parent_id] if deck.parent_id else None,
        decks=library.editable(Kind.CARD),
        rows=list(saved.of_entries(session, found)),
        split={entry.id for entry in found if decks.has_cards_elsewhere(session, entry)},
        paging=paging,
        tag_counts=search.label_counts(session, whole, index.TAG),
        is_filtered=chosen != whole,
        words=words,
        tags=tag,
        status=status,
    )


@pages.get("/credits")
def credits_page(page: Page) -> Response:
    return page.render("decks/credits.html", starters=starters.available())


@api.get("/decks/starters")
def list_starters() -> list[starters.OfferedStarter]:
    return starters.listed()


class StarterChoice(Body):
    name: str


@api.post("/decks/starters", status_code=201)
@once
def add_starter(body: StarterChoice, session: CurrentSession) -> starters.StarterDeck:
    """`name` is `statistics` or `idaho`."""
    return starters.add(session, body.name)


@dataclass(frozen=True)
class Dismissed:
    dismissed: bool


@api.delete("/decks/hint")
@once
def dismiss_hint(session: CurrentSession) -> Dismissed:
    settings.prefer(session, _HINT_DISMISSED, True, undoable=False)
    return Dismissed(True)
