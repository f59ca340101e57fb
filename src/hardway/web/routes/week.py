"""The weekly review, and the evidence behind it."""

from datetime import date, timedelta

from fastapi import APIRouter, Response

from hardway.app.reuse import views
from hardway.app.reuse.views import Summary
from hardway.collection import store
from hardway.plan.daily import past
from hardway.plan.review import (
    acceptance,
    elsewhere,
    evidence,
    history_file,
    sentences,
    stored_week,
)
from hardway.plan.review.report import review
from hardway.plan.review.week import DAYS
from hardway.study import pace
from hardway.web.api import Body, IdField, Json, api_router, once
from hardway.web.context import CurrentSession
from hardway.web.pagination import PageNumber, Paging
from hardway.web.renderer import Page
from hardway.web.shapes import WeeklyReviewJson

pages = APIRouter()
api = api_router("weekly review")

_NEW_ITEMS_SHOWN = 5


@pages.get("/week")
def week_page(page: Page, session: CurrentSession, ending: date | None = None) -> Response:
    last = stored_week.checked(session, ending)
    days = [last - timedelta(ago) for ago in reversed(range(DAYS))]
    report, began = acceptance.review(session, last), past.first_day(session)
    return page.render(
        "week/review.html",
        report=report,
        review=report.as_json(session.words),
        days=days,
        paused=pace.paused_days(session),
        earlier=days[0] - timedelta(1) if began and began < days[0] else None,
        later=min(last + timedelta(DAYS), session.today) if last < session.today else None,
        accepted=acceptance.last_accepted(session, days[0], last),
        to_retire=_summaries(session, [int(item) for item in report.to_retire]).values(),
        to_add=_summaries(session, [int(i) for i in report.to_add[:_NEW_ITEMS_SHOWN]]).values(),
        terms=report.changes and report.changes.terms(session.words),
        lessons=elsewhere.lessons(session, days[0], last),
        agent=elsewhere.agent(session, days[0], last),
        action_names=sentences.ACTION_NAMES,
        rating=sentences.rating,
    )


@pages.get("/week/evidence")
def evidence_page(
    page: Page,
    session: CurrentSession,
    area: str,
    ending: date | None = None,
    number: PageNumber = 1,
) -> Response:
    found = evidence.behind(session, area, ending)
    paging = Paging(number, len(found.reviews))
    shown = paging.of(found.reviews)
    return page.render(
        "week/evidence.html",
        found=found,
        numbers=sentences.evidence(session.words, found.area),
        shown=shown,
        entries=_summaries(session, [*found.recurring, *(review.entry for review in shown)]),
        paging=paging,
        words=session.words,
    )


def _summaries(session: CurrentSession, entry_ids: list[int]) -> dict[int, Summary]:
    entries = store.load(session, dict.fromkeys(entry_ids))
    return {each.id: each for each in views.summaries(session, entries)}


@api.get("/week")
def read_week(session: CurrentSession, ending: date | None = None) -> WeeklyReviewJson:
    return acceptance.review(session, ending).as_json(session.words)


@api.post("/week/preview")
def review_history(history: Json, session: CurrentSession) -> WeeklyReviewJson:
    """Review another app's week, as `hardway week --from` reads it. Stores nothing."""
    return review(history_file.parse(history)).as_json(session.words)


class Acceptance(Body):
    retire: tuple[IdField, ...] = ()


@api.post("/week/accept")
@once
def accept_week(body: Acceptance, session: CurrentSession) -> WeeklyReviewJson:
    """`retire` names the mastered flashcards to retire."""
    report, retired = acceptance.accept(session, body.retire)
    return report.as_json(session.words) | {"retired": retired}
