"""The milestone pages."""

from fastapi import APIRouter, Response

from hardway.collection import index, search
from hardway.collection.books import Kind, Library
from hardway.lessons.lesson import STAGE
from hardway.lessons.milestones import actions, audience, brief, queue, store, synthesis
from hardway.lessons.milestones.milestone import Milestone
from hardway.lessons.milestones.review import Review
from hardway.lessons.related import EVERY_LESSON
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import PageNumber, Paging
from hardway.web.renderer import Page

pages = APIRouter()

_ON_A_PAGE = 25
_TAGS_OFFERED = 14


@pages.get("/milestones")
def milestones_page(page: Page, session: CurrentSession, number: PageNumber = 1) -> Response:
    def nearest_first(milestone: Milestone) -> tuple[bool, int]:
        days = (milestone.day - session.today).days
        return days < 0, abs(days)

    milestones = sorted(store.between(session), key=nearest_first)
    paging = Paging(number, len(milestones), _ON_A_PAGE)
    shown = paging.of(milestones)
    reviews = [Review(session, milestone) for milestone in shown]
    return page.render("milestones/list.html", reviews=reviews, paging=paging)


@pages.get("/milestones/new")
def new_page(page: Page, session: CurrentSession, project: str = "") -> Response:
    return _form(page, session, None, project)


@pages.get("/milestones/{milestone_id}/edit")
def edit_page(milestone_id: Id, page: Page, session: CurrentSession) -> Response:
    milestone = store.to_change(session, milestone_id)
    return _form(page, session, milestone, milestone.project)


@pages.get("/milestones/{milestone_id}")
def milestone_page(
    milestone_id: Id, page: Page, session: CurrentSession, number: PageNumber = 1, lesson: str = ""
) -> Response:
    """`lesson`, a label, opens the page of the queue that holds it."""
    review = Review(session, store.get(session, milestone_id))
    labels = [place.label for place in review.places]
    if lesson in labels and "page" not in page.request.query_params:
        number = labels.index(lesson) // _ON_A_PAGE + 1
    paging = Paging(number, len(review.places), _ON_A_PAGE)
    return page.render(
        "milestones/milestone.html",
        review=review,
        items=list(review.queued(paging.offset, paging.size)),
        paging=paging,
        suggestions=queue.may_also_apply(session, review.milestone, review.places),
        gaps=audience.gaps(session, review) if session.user.handle else None,
        synthesis=synthesis.latest(session, review),
        words=session.words,
        user=session.user,
        meaning=queue.MEANING,
        caveat=actions.CAVEAT,
        status_names=actions.STATUS_NAMES,
    )


@pages.get("/milestones/{milestone_id}/brief")
def brief_page(milestone_id: Id, page: Page, session: CurrentSession) -> Response:
    review = Review(session, store.get(session, milestone_id))
    blocks = list(brief.blocks(review, session.words))
    return page.render(
        "milestones/brief.html",
        milestone=review.milestone,
        blocks=blocks,
        markdown=brief.markdown(blocks),
    )


@pages.get("/milestones/{milestone_id}/synthesis")
def synthesis_page(milestone_id: Id, page: Page, session: CurrentSession) -> Response:
    review = Review(session, store.to_change(session, milestone_id))
    return page.render(
        "milestones/synthesis_form.html",
        milestone=review.milestone,
        items=list(review.queued()),
        seen=synthesis.current_fingerprint(session, review),
        user=session.user,
    )


def _form(
    page: Page, session: CurrentSession, milestone: Milestone | None, project: str
) -> Response:
    return page.render(
        "milestones/form.html",
        milestone=milestone,
        project=project,
        projects=Library(session).editable(Kind.LESSON),
        stages=search.label_counts(session, EVERY_LESSON, STAGE),
        tags=search.label_counts(session, EVERY_LESSON, index.TAG, _TAGS_OFFERED),
    )
