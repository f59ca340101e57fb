"""All that the rules know of one week, whether it came from the store or from a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from hardway.grading import ErrorType

DAYS = 7

ItemId = int | str  # an entry's id, or another app's

# The least percentage correct that earns each rating.
_RATING_FROM = {5: 95, 4: 85, 3: 70, 2: 50}


def rating_for(correct: int, answers: int) -> int:
    """What a task counts as when the learner did not rate it."""
    return next((n for n, least in _RATING_FROM.items() if 100 * correct >= least * answers), 1)


@dataclass(frozen=True)
class Assigned:
    day: date
    completed: bool


@dataclass(frozen=True)
class Sitting:
    """The part of one task that was spent on one area. It has one rating."""

    area: str
    rating: float | None
    skill: str = ""
    answers: int = 0
    correct: int = 0
    times: int = 1  # that the learner sat down to it, less those counted for the area's other tasks


@dataclass(frozen=True)
class Recurrence:
    """One mistake, and how often it has been made."""

    area: str
    times: int


@dataclass(frozen=True)
class Mastered:
    id: ItemId
    area: str


@dataclass(frozen=True)
class Unseen:
    """One book's next items, in order."""

    ids: tuple[ItemId, ...]
    usual: int  # how many a week brings at the usual pace
    book_id: int | None = None


@dataclass(frozen=True)
class Week:
    first_day: date | None = None
    last_day: date | None = None
    tasks: tuple[Assigned, ...] = ()
    ratings: tuple[float, ...] = ()  # one for each task
    sittings: tuple[Sitting, ...] = ()
    weak_points: tuple[str, ...] = ()  # once for each time that it was named
    recurrences: tuple[Recurrence, ...] = ()
    mastered: tuple[Mastered, ...] = ()
    unseen: tuple[Unseen, ...] = ()
    error_types: Mapping[str, ErrorType] = field(default_factory=dict)  # the commonest, by area
    answers: int = 0

    @property
    def completed(self) -> int:
        return sum(task.completed for task in self.tasks)

    @property
    def completion_rate(self) -> float | None:
        return self.completed / len(self.tasks) if self.tasks else None

    @property
    def is_idle(self) -> bool:
        return not (self.completed or self.sittings or self.answers)
