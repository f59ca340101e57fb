"""Tutors and their learners."""

from datetime import date, timedelta
from functools import partial

from fastapi import APIRouter, Response

from hardway.accounts import tutors
from hardway.accounts.tutors import Person
from hardway.plan import tutorship
from hardway.plan.daily import assignments
from hardway.plan.daily.assignments import Assignment
from hardway.plan.learners import Learner
from hardway.plan.review import sentences
from hardway.plan.review.report import WeeklyReview
from hardway.plan.review.week import DAYS
from hardway.study.mistakes import vocabulary
from hardway.study.mistakes.saved import SavedMistake
from hardway.web.api import Body, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import Paged, PagedIfAsked, PageNumber, Paging
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("tutors")

_MISTAKES_ON_A_PAGE = 20


@pages.get("/tutors")
def tutors_page(page: Page, session: CurrentSession) -> Response:
    return page.render(
        "sharing/tutors.html",
        tutors=tutors.of_learner(session),
        learners=tutors.learners(session),
        tasks=[task for task in assignments.received(session) if task.is_open and task.accepted_on],
    )


@pages.get("/learners/{learner_id}")
def learner_page(
    learner_id: Id, page: Page, session: CurrentSession, ending: date | None = None
) -> Response:
    learner = Learner(session, learner_id)
    review, last = learner.week(ending), ending or learner.today
    return page.render(
        "sharing/learner.html",
        learner=learner,
        review=review,
        days=(last - timedelta(DAYS - 1), last),
        earlier=last - timedelta(DAYS),
        later=min(last + timedelta(DAYS), learner.today) if last < learner.today else None,
        tasks=assignments.given(session, learner_id),
        action_names=sentences.ACTION_NAMES,
        rating=sentences.rating,
    )


@pages.get("/learners/{learner_id}/mistakes")
def learner_mistakes_page(
    learner_id: Id, page: Page, session: CurrentSession, words: str = "", number: PageNumber = 1
) -> Response:
    learner = Learner(session, learner_id)
    paging = Paging(number, learner.count_mistakes(words), _MISTAKES_ON_A_PAGE)
    return page.render(
        "sharing/learner_mistakes.html",
        learner=learner,
        found=learner.mistakes(words, paging.size, paging.offset),
        paging=paging,
        words=words,
        vocabulary=vocabulary,
    )


@api.get("/tutors")
def list_tutors(session: CurrentSession, window: PagedIfAsked) -> list[Person]:
    return window.of(tutors.of_learner(session))


class NewTutor(Body):
    name: str


@api.post("/tutors", status_code=201)
@once
def add_tutor(body: NewTutor, session: CurrentSession) -> Person:
    """Let someone, by name or email address, read your mistakes and review, and offer you tasks."""
    return tutorship.grant(session, body.name)


@api.delete("/tutors/{tutor_id}")
@once
def remove_tutor(tutor_id: Id, session: CurrentSession) -> Person:
    return tutorship.withdraw(session, tutor_id)


@api.get("/learners")
def list_learners(session: CurrentSession, window: PagedIfAsked) -> list[Person]:
    return window.of(tutors.learners(session))


@api.delete("/learners/{learner_id}")
@once
def stop_tutoring(learner_id: Id, session: CurrentSession) -> Person:
    return tutorship.resign(session, learner_id)


@api.get("/learners/{learner_id}/mistakes")
def list_learner_mistakes(
    learner_id: Id, session: CurrentSession, window: Paged, words: str = ""
) -> list[SavedMistake]:
    return window.fetch(partial(Learner(session, learner_id).mistakes, words))


@api.get("/learners/{learner_id}/week")
def read_learner_week(
    learner_id: Id, session: CurrentSession, ending: date | None = None
) -> WeeklyReview:
    return Learner(session, learner_id).week(ending)


@api.get("/learners/{learner_id}/tasks")
def list_assigned_tasks(learner_id: Id, session: CurrentSession, window: Paged) -> list[Assignment]:
    """The tasks that you assigned, and the day on which each was done."""
    return window.of(assignments.given(session, learner_id))


class NewTask(Body):
    title: str
    minutes: int = 10
    first_day: date | None = None


@api.post("/learners/{learner_id}/tasks", status_code=201)
@once
def assign_task(learner_id: Id, body: NewTask, session: CurrentSession) -> Assignment:
    """Once the learner accepts it, it is in their plan from `first_day` until it is done."""
    return assignments.add(session, learner_id, **body.model_dump())


@api.post("/learners/tasks", status_code=201)
@once
def assign_task_to_all(body: NewTask, session: CurrentSession) -> list[Assignment]:
    """The same task for each of your learners."""
    return assignments.add_for_all(session, **body.model_dump())


@api.delete("/learners/{learner_id}/tasks/{task_id}")
@once
def remove_assigned_task(learner_id: Id, task_id: Id, session: CurrentSession) -> Assignment:
    return assignments.remove(session, learner_id, task_id)
