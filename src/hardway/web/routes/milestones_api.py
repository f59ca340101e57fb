"""Milestones, their queues, actions, briefs, calendars and syntheses."""

import re
from datetime import date
from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from hardway.lessons.milestones import actions, brief, queue, store, synthesis
from hardway.lessons.milestones.actions import Status
from hardway.lessons.milestones.review import Review
from hardway.lessons.milestones.synthesis import Claim
from hardway.web.api import Body, IdField, Json, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import Paged, PagedIfAsked
from hardway.web.renderer import attachment
from hardway.web.shapes import ActionJson, MilestoneJson, QueuedLessonJson

api = api_router("milestones")


class _Calendar(Response):
    media_type = "text/calendar"


class _Markdown(Response):
    media_type = "text/markdown"


class Described(Body):
    description: str | None = None
    stage: str | None = None
    tags: str | list[str] | None = None
    reporting_day: Annotated[date | None, Field(alias="reporting_date")] = None


class NewMilestone(Described):
    project: str
    title: str
    day: Annotated[date, Field(alias="date")]


class MilestoneChanges(Described):
    revision: IdField | None = None
    project: str | None = None
    title: str | None = None
    day: Annotated[date | None, Field(alias="date")] = None


class Pin(Body):
    lesson: str | int


class Seen(Body):
    seen: str | None = Field(None, description="The `fingerprint` that the decision was made on.")


class NewAction(Seen):
    status: Status
    reason: str
    owner: str | None = None
    due: date | None = None


class NewClaim(Body):
    text: str
    lesson: str = ""
    passage: str = ""


class NewSynthesis(Seen):
    author: str
    claims: list[NewClaim]
    model_written: bool = False


@api.get("/milestones")
def list_milestones(session: CurrentSession, window: Paged) -> list[MilestoneJson]:
    """The earliest first."""
    return [Review(session, each).as_json() for each in window.of(store.between(session))]


@api.post("/milestones", status_code=201)
@once
def add_milestone(body: NewMilestone, session: CurrentSession) -> MilestoneJson:
    return Review(session, store.add(session, **body.model_dump())).as_json()


@api.get("/milestones.ics", response_class=_Calendar)
def calendar_feed(session: CurrentSession) -> Response:
    """Every milestone, and each planned action on its due date."""
    from hardway.lessons.milestones import ics

    return _Calendar(ics.feed(session, session.words))


@api.get("/milestones/{milestone_id}")
def read_milestone(milestone_id: Id, session: CurrentSession) -> MilestoneJson:
    """The gate is passed when `current` equals `queued`."""
    return _review(session, milestone_id).as_json()


@api.patch("/milestones/{milestone_id}")
@once
def edit_milestone(
    milestone_id: Id, body: MilestoneChanges, session: CurrentSession
) -> MilestoneJson:
    """A `reporting_date` of null goes back to the milestone's own date."""
    values = body.model_dump()
    if "reporting_day" in body.model_fields_set and body.reporting_day is None:
        values["reporting_day"] = body.day or store.get(session, milestone_id).day
    return Review(session, store.edit(session, milestone_id, **values)).as_json()


@api.delete("/milestones/{milestone_id}")
@once
def delete_milestone(milestone_id: Id, session: CurrentSession) -> Json:
    store.remove(session, milestone_id)
    return {"deleted": 1}


@api.get("/milestones/{milestone_id}/queue")
def read_queue(milestone_id: Id, session: CurrentSession, window: Paged) -> list[QueuedLessonJson]:
    review = _review(session, milestone_id)
    found = window.fetch(lambda limit, offset: review.queued(offset, limit))
    return [item.as_json() for item in found]


@api.get("/milestones/{milestone_id}/check")
def check_milestone(milestone_id: Id, session: CurrentSession) -> Json:
    """`ok` is false while a queued lesson lacks a current action; those are `lacking`."""
    return _review(session, milestone_id).check()


@api.get("/milestones/{milestone_id}/suggestions")
def may_also_apply(
    milestone_id: Id, session: CurrentSession, limit: Annotated[int, Query(ge=1, le=100)] = 5
) -> list[Json]:
    review = _review(session, milestone_id)
    found = queue.may_also_apply(session, review.milestone, review.places, limit)
    return [suggestion.as_json() for suggestion in found]


@api.post("/milestones/{milestone_id}/pins")
@once
def pin_lesson(milestone_id: Id, body: Pin, session: CurrentSession) -> Json:
    return {"ref": queue.pin(session, milestone_id, body.lesson).lesson.label, "pinned": True}


@api.delete("/milestones/{milestone_id}/pins/{lesson}")
@once
def unpin_lesson(milestone_id: Id, lesson: str, session: CurrentSession) -> Json:
    return {"ref": queue.unpin(session, milestone_id, lesson).lesson.label, "pinned": False}


@api.get("/milestones/{milestone_id}/actions")
def list_actions(
    milestone_id: Id, session: CurrentSession, window: PagedIfAsked
) -> list[QueuedLessonJson]:
    return [item.as_json() for item in window.of(_review(session, milestone_id).decided)]


@api.post("/milestones/{milestone_id}/actions/{lesson}", status_code=201)
@once
def record_action(
    milestone_id: Id, lesson: str, body: NewAction, session: CurrentSession
) -> ActionJson:
    """A `due` that is left out is that of the action before, and null clears it."""
    no_due = "due" in body.model_fields_set and body.due is None
    action = actions.record(session, milestone_id, lesson, no_due=no_due, **body.model_dump())
    return action.as_json()


@api.post("/milestones/{milestone_id}/actions/{lesson}/reaffirm", status_code=201)
@once
def reaffirm_action(
    milestone_id: Id, lesson: str, session: CurrentSession, body: Seen | None = None
) -> ActionJson:
    return actions.reaffirm(session, milestone_id, lesson, body.seen if body else None).as_json()


@api.get("/milestones/{milestone_id}/synthesis")
def read_synthesis(milestone_id: Id, session: CurrentSession) -> Json | None:
    recorded = synthesis.latest(session, _review(session, milestone_id))
    return recorded.as_json() if recorded else None


@api.post("/milestones/{milestone_id}/synthesis", status_code=201)
@once
def record_synthesis(milestone_id: Id, body: NewSynthesis, session: CurrentSession) -> Json:
    claims = [Claim(**claim.model_dump()) for claim in body.claims]
    values = body.model_dump(exclude={"claims"})
    return synthesis.record(session, milestone_id, claims=claims, **values).as_json()


@api.get("/milestones/{milestone_id}/brief.md", response_class=_Markdown)
def download_brief(milestone_id: Id, session: CurrentSession) -> Response:
    review = _review(session, milestone_id)
    written = brief.markdown(brief.blocks(review, session.words))
    return _Markdown(written, headers=_saved_as(review, "md"))


@api.get("/milestones/{milestone_id}/event.ics", response_class=_Calendar)
def download_event(milestone_id: Id, session: CurrentSession) -> Response:
    from hardway.lessons.milestones import ics

    review = _review(session, milestone_id)
    written = ics.event(review, session.words)
    return _Calendar(written, headers=_saved_as(review, "ics"))


def _review(session: CurrentSession, milestone_id: int) -> Review:
    return Review(session, store.get(session, milestone_id))


def _saved_as(review: Review, extension: str) -> dict[str, str]:
    name = "-".join(re.findall(r"\w+", review.milestone.title.lower()))[:60]
    return attachment(f"{name or 'milestone'}.{extension}")
