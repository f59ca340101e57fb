"""A milestone as someone described it."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Self

from hardway.base.errors import HardwayError
from hardway.collection import text

_YEARS = range(1900, 3000)


@dataclass(frozen=True)
class Milestone:
    id: int
    book_id: int
    project: str
    uid: str
    revision: int
    revised_at: datetime
    title: str
    day: date
    description: str = ""
    stage: str = ""
    tags: tuple[str, ...] = ()
    reporting_day: date | None = None

    @property
    def reports_on(self) -> date:
        """The reporting date. People set it; it never follows the clock."""
        return self.reporting_day or self.day

    def rewritten(self, **values: Any) -> Self:
        """With some values typed anew, tidied and checked. None leaves a value alone."""
        given = {name: _tidied(name, value) for name, value in values.items() if value is not None}
        changed = replace(self, **given)
        if not changed.title:
            raise HardwayError("A milestone needs a title.")
        # One that is the milestone's own day moves with it from then on.
        follows = changed.reporting_day == changed.day
        return replace(changed, reporting_day=None) if follows else changed

    def context(self) -> dict[str, str]:
        """What a decision about a lesson is made in the light of."""
        return {
            "project_id": str(self.book_id),
            "project": self.project,
            "title": self.title,
            "description": self.description,
            "stage": self.stage,
            "tags": listed(self.tags),
            "date": self.day.isoformat(),
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "project": self.project,
            "description": self.description,
            "stage": self.stage or None,
            "tags": list(self.tags),
            "date": self.day,
            "reporting_date": self.reports_on,
            "revision": self.revision,
        }


def listed(tags: tuple[str, ...]) -> str:
    """Tags in a fixed order, so that typing them in another changes nothing."""
    return ", ".join(sorted(tags, key=text.fold))


def checked_day(day: date) -> date:
    if day.year not in _YEARS:
        raise HardwayError("The date {day} looks mistyped; check its year.", day=day)
    return day


def _tidied(name: str, value: Any) -> Any:
    match name:
        case "title" | "stage":
            return text.label(value)
        case "tags":
            return text.tags(value)
        case "day" | "reporting_day":
            return checked_day(value)
    return text.tidy(value)
