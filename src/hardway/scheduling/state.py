"""The interface of a scheduler, and what every scheduler reads and returns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import IntEnum, StrEnum
from functools import cached_property
from importlib import import_module
from zlib import crc32

from hardway.base.language import Phrase


class Grade(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


class Scheduler(StrEnum):
    LADDER = "ladder"
    SM2 = "sm2"
    FSRS = "fsrs"

    @cached_property
    def rules(self) -> "Rules":
        rules: Rules = import_module(f"{__package__}.{self}").RULES
        return rules


@dataclass(frozen=True, slots=True)
class Rules:
    """All that a scheduler's module tells the rest of Hardway."""

    label: Phrase
    version: int  # stored with each result; raise it when any answer would get another
    review: "Callable[[Policy, State, Grade, date, str], State]"  # see `next_state`
    # Answers are only right or wrong, an early right one does not count, and nor do apps' intervals.
    pass_or_fail: bool = False
    # It estimates stability, aims at the policy's retention, and has parameters that can be fitted.
    models_memory: bool = False


@dataclass(frozen=True)
class Policy:
    """A book's choice of scheduler. Only one that models memory reads the rest."""

    scheduler: Scheduler
    retention: float = 0.9
    parameters: tuple[float, ...] | None = None  # None: the library's defaults

    @cached_property
    def rules(self) -> Rules:
        return self.scheduler.rules

    @cached_property
    def checksum(self) -> int:
        """Stored with results, to tell whether they came from this policy. It must never change."""
        numbers = [float(number) for number in (self.retention, *(self.parameters or ()))]
        return crc32(f"{self.scheduler} {numbers}".encode())


@dataclass(frozen=True, slots=True)
class State:
    """One learner's standing with one card. The default is a card never seen."""

    due: date | None = None  # None: never seen, or mastered on the ladder
    interval: int = 0  # days from `last_day` to `due`
    last_day: date | None = None  # the study day of the latest answer
    streak: int = 0  # correct answers in a row that counted: the ladder's rung
    lapses: int = 0  # times wrong; for a mistake, the first time included
    mastered: bool = False
    ease: float | None = None  # SM-2
    stability: float | None = None  # FSRS, in days
    difficulty: float | None = None  # FSRS, 1 to 10
    step: int | None = None  # the learning step, from 0; None outside the steps
    due_at: int | None = None  # while in the steps: the instant on `due`, in ms since 1970

    @property
    def is_new(self) -> bool:
        return self.due is None and not self.mastered


def next_state(policy: Policy, state: State, grade: Grade, day: date, seed: str) -> State:
    """The state after an answer on study day `day`. Any fuzz derives from `seed` alone."""
    return policy.rules.review(policy, state, grade, day, seed)


def missed(policy: Policy, state: State, day: date) -> State:
    """The state after a mistake is logged, or logged again, outside a review."""
    return replace(
        next_state(policy, state, Grade.AGAIN, day, seed=""),
        due=day + timedelta(1),
        interval=1,
        last_day=day,
        lapses=state.lapses + 1,
        mastered=False,
    )
