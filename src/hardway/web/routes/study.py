"""The study screen, the picker, and the API that they use."""

from datetime import timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from hardway.app.reuse import listings
from hardway.collection import cards, store
from hardway.collection.books import Kind
from hardway.study import answers
from hardway.study.answers import GRADES, Answer
from hardway.study.events import Mode, new_event_id
from hardway.study.queue import due_cards
from hardway.study.sitting import card_pages, missed, prompts
from hardway.study.sitting.plan import Choice, books_to_pick, next_due, plan
from hardway.web.api import Body, Ids, Json, api_router, once
from hardway.web.context import CurrentSession
from hardway.web.pagination import Paged
from hardway.web.query_choices import ChosenCards
from hardway.web.renderer import Page
from hardway.web.shapes import AnsweredJson, DueCardJson, ScheduleJson
from hardway.web.study_screen import sitting_setup

pages = APIRouter()
api = api_router("study")

# An answer younger than this was given now, and the rest of its age is the network's.
_JUST_NOW = timedelta(seconds=5)
_TEN_YEARS_MS = 3650 * 24 * 3600 * 1000

Token = Annotated[str, Field(pattern=r"^[\w~.:-]{1,100}$")]


@pages.get("/study/pick")
def picker(page: Page, session: CurrentSession) -> Response:
    books, everything = books_to_pick(session)
    return page.render("study/pick.html", books=books, everything=everything)


@pages.get("/study")
def study(page: Page, session: CurrentSession, choice: ChosenCards) -> Response:
    planned = plan(session, choice, session.words)
    if not planned.cards:
        crammable = (
            choice.is_due_queue
            and plan(
                session, Choice(Mode.CRAM, choice.book_ids, choice.kind, limit=1), session.words
            ).cards
        )
        coming = next_due(session, choice)
        return page.render(
            "study/nothing.html", choice=choice, next_due=coming, crammable=crammable
        )
    setup = sitting_setup(session, choice, planned)
    return page.render("study/sitting.html", choice=choice, plan=planned, setup=setup)


@api.get("/due")
def list_due(
    session: CurrentSession,
    window: Paged,
    book: Ids = (),
    kind: Kind | None = None,
) -> list[DueCardJson]:
    """In study order. An answered card leaves the list, so ask for its first page again."""
    return list(listings.queued(session, window.of(due_cards(session, book, kind))))


@api.get("/study/queue")
def read_queue(session: CurrentSession, choice: ChosenCards) -> Json:
    """The cards that the study screen would ask, in order."""
    planned = plan(session, choice, session.words)
    return {
        "cards": [cards.card_name(card) for card in planned.cards],
        "advice": planned.advice,
        "next_due": next_due(session, choice),
    }


@api.get("/study/cards")
def deal_cards(
    session: CurrentSession,
    card: Annotated[list[str], Query(max_length=100)],
    mode: Mode = Mode.STUDY,
) -> list[Json]:
    """Cards ready to ask. `turns` hold for any answer whose id is `seed`, or `seed~` and more."""
    return card_pages.deal(session, dict.fromkeys(map(_card_id, card)), mode)


class Given(Body):
    card: str
    grade: Literal["again", "hard", "good", "easy", "wrong", "correct"]
    id: Token = Field(default_factory=new_event_id, description="Sent twice, it counts once.")
    mode: Mode = Mode.STUDY
    seen: str | None = Field(
        None, description="The card's `seen`; a stale answer given now is refused."
    )
    sitting: Token | None = None
    ago_ms: int = Field(0, ge=0, description="How long ago it was given.")
    waited: bool = Field(False, description="It could not be sent at once, and so is never stale.")
    duration_ms: int | None = None
    typed: str = ""


@api.post("/answers")
@once
def answer_card(body: Given, session: CurrentSession) -> AnsweredJson:
    ago = timedelta(milliseconds=min(body.ago_ms, _TEN_YEARS_MS))
    given = Answer(
        store.get_card(session, body.card),
        GRADES[body.grade],
        body.id,
        body.mode,
        at=session.now - ago if body.waited or ago > _JUST_NOW else None,
        seen=body.seen,
        sitting=body.sitting,
        duration_ms=body.duration_ms,
        typed=body.typed,
    )
    schedule = answers.answer(session, given)
    return {"id": given.id, "card": cards.card_name(given.card), **schedule.as_json(session.today)}


@api.delete("/answers/{answer_id}")
@once
def take_back(answer_id: Token, session: CurrentSession) -> ScheduleJson:
    return answers.take_back(session, answer_id).as_json(session.today)


class Try(Body):
    card: str
    typed: str


@api.post("/study/try")
def judge_typed(body: Try, session: CurrentSession) -> Json:
    """Right, wrong or unsure. Records nothing."""
    return {"verdict": prompts.get(session, body.card).judge(body.typed)}


class Missed(Body):
    given: dict[str, str] = Field(description="Each missed card's name, and what was answered.")


@api.post("/study/missed")
@once
def add_to_mistake_book(body: Missed, session: CurrentSession) -> Json:
    given = {_card_id(name): wrong for name, wrong in body.given.items()}
    return missed.add_to_mistake_book(session, given, session.words)._asdict()


def _card_id(name: str) -> int:
    entry_id, ordinal = cards.parse_name(name)
    return cards.card_id(entry_id, 1 if ordinal is None else ordinal)
