"""The JSON of the main resources, for OpenAPI.

Each feature's `as_json` makes the real thing, which the commands print too. These only describe
it, and the fuzz test holds every reply to them. A later version may add keys.
"""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, GetJsonSchemaHandler, TypeAdapter
from pydantic.json_schema import JsonSchemaValue

from hardway.lessons.lesson import Status
from hardway.web.api import Json

CardName = Annotated[str, Field(description="An entry's id and an ordinal.", examples=["12-1"])]


class _Entry(BaseModel):
    id: int
    tags: list[str]
    revision: int


class Citation(BaseModel):
    ref: str = Field(examples=["3v1:12"])
    source: int
    version: int
    passage: int
    source_title: str
    text: str
    state: str


class Lesson(_Entry):
    kind: Literal["lesson"]
    ref: str = Field(examples=["L07"])
    book: str
    project: str
    title: str
    text: str
    recommendation: str
    background: str
    stage: str | None
    date: dt.date | None
    author: str | None
    status: Status
    superseded_by: str | None
    built_into: str | None
    citations: list[Citation]


class Source(BaseModel):
    id: int
    title: str
    project: str
    version: int


class Milestone(BaseModel):
    id: int
    title: str
    project: str
    description: str
    stage: str | None
    tags: list[str]
    date: dt.date
    reporting_date: dt.date
    revision: int
    queued: int
    current: int
    stale: int
    unreviewed: int


class Action(BaseModel):
    status: str
    reason: str
    owner: str | None
    due: dt.date | None
    recorded_by: str | None
    recorded_on: dt.date


class QueuedLesson(BaseModel):
    id: int
    ref: str
    rank: int | None = Field(description="Null for a lesson that has left the queue.")
    title: str
    pinned: bool
    state: str
    action: Action | None
    history: list[Action]
    fingerprint: str


class Stats(BaseModel):
    entries: int
    cards: int
    reviews: int
    media: int
    due: int
    streak: int
    reviews_today: int
    learned: int
    next_due: dt.date | None


@dataclass(frozen=True)
class _Like:
    """Makes a plain dict look like `model` in OpenAPI, and nowhere else."""

    model: Any

    def __get_pydantic_json_schema__(
        self, _: Any, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        # Inside a list, a model stays a named reference; on its own it would be copied in.
        return dict(handler(TypeAdapter(list[self.model]).core_schema)["items"])  # type: ignore[name-defined]


ActionJson = Annotated[Json, _Like(Action)]
LessonJson = Annotated[Json, _Like(Lesson)]
MilestoneJson = Annotated[Json, _Like(Milestone)]
QueuedLessonJson = Annotated[Json, _Like(QueuedLesson)]
SourceJson = Annotated[Json, _Like(Source)]
StatsJson = Annotated[Json, _Like(Stats)]
