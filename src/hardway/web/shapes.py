"""The JSON of the main resources, for OpenAPI.

Each feature's `as_json` makes the real thing, which the commands print too. These only describe
it, and the fuzz test holds every reply to them. A later version may add keys.
"""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, Field, GetJsonSchemaHandler, TypeAdapter
from pydantic.json_schema import JsonSchemaValue

from hardway.web.api import Json

CardName = Annotated[str, Field(description="An entry's id and an ordinal.", examples=["12-1"])]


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


StatsJson = Annotated[Json, _Like(Stats)]
