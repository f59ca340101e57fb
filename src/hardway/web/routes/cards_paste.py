"""Pasting notes, with a preview of the cards that they make."""

from typing import Literal

from fastapi import APIRouter, Response

from hardway import markup
from hardway.collection.books import Kind, Library
from hardway.study.flashcards import decks, pasted_notes
from hardway.study.flashcards.notes import Separator
from hardway.web.api import Body, IdField, Json, api_router, once
from hardway.web.context import CurrentSession
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("flashcards")

_PREVIEWED = 200


@pages.get("/cards/paste")
def paste_page(page: Page, session: CurrentSession, book: IdField | None = None) -> Response:
    return page.render(
        "decks/paste.html",
        deck=decks.get(session, book) if book else None,
        decks=Library(session).editable(Kind.CARD),
    )


class Notes(Body):
    text: str
    deck: str
    tags: str | list[str] = ""
    reversed: bool = False
    separator: Separator | Literal[""] = ""

    def plan(self, session: CurrentSession) -> pasted_notes.Paste:
        return pasted_notes.plan(
            session,
            self.deck,
            self.text,
            tags=self.tags,
            both_ways=self.reversed,
            separator=self.separator or None,
        )


@api.post("/cards/paste/preview")
def preview_notes(body: Notes, session: CurrentSession) -> Json:
    """What pasting would report, with the sides of the first cards as safe HTML."""
    paste = body.plan(session)
    sides = [[*map(markup.render_inline, each.sides)] for each in paste.flashcards[:_PREVIEWED]]
    return paste.as_json(session.words) | {"sides": sides}


@api.post("/cards/paste", status_code=201)
@once
def paste_notes(body: Notes, session: CurrentSession) -> Json:
    """Make a card of each line. The deck is made if it is missing."""
    paste = body.plan(session)
    deck = pasted_notes.add(session, paste)
    return paste.as_json(session.words) | {"book_id": deck.id}
