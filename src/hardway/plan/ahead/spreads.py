"""Spreading cards over the coming days. Pure."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from math import ceil, inf
from random import Random
from typing import NamedTuple

from hardway.plan.ahead import exam_day
from hardway.scheduling import Grade, Policy, State, next_state, recall_chance

FORESEEN = timedelta(days=60)  # how far ahead a card's returns are followed
_VALUED_AFTER = timedelta(days=30)  # much sooner favours cards that keep coming back
_MOST_FOLLOWED = 1500  # cards; beyond that, each one followed stands for several


class Waiting(NamedTuple):
    card: int
    policy: Policy
    state: State
    seconds: float  # that an answer takes
    rank: int = 0  # a higher one goes first, whatever its value

    def value(self, today: date) -> float:
        """The recall that a review now adds a month on, counting the chance of a miss."""
        model = exam_day.memory_model(self.policy)
        return exam_day.gain(model, self.state, today, today + _VALUED_AFTER)


def spread(
    pile: Sequence[Waiting],
    coming: Sequence[Waiting],
    first_day: date,
    time: Callable[[date], float],
    most: float = inf,
) -> dict[int, date]:
    """A day for each card of the pile, the most valuable first, around those `coming` anyway.

    `time` gives a day's seconds, of which the pile takes `most`. A day with any room takes one
    card however long, so that the pile always ends.
    """
    load = _Load(len(pile) + len(coming))
    for waiting in coming:
        load.add(waiting, waiting.state.due or first_day)
    days = {}
    day, given = first_day, 0.0
    for waiting in sorted(pile, key=lambda each: (-each.rank, -each.value(first_day), each.card)):
        while True:
            room = min(time(day) - load.seconds[day], most - given)
            if room >= waiting.seconds or (room > 0 and not given):
                break
            day, given = day + timedelta(1), 0.0
        days[waiting.card] = day
        given += waiting.seconds
        load.add(waiting, day)
    return days


class _Load:
    """Each day's work, with the later reviews that it causes: a card that is missed is soon due."""

    def __init__(self, cards: int) -> None:
        self.seconds: dict[date, float] = defaultdict(float)
        self._stands_for = max(1, ceil(cards / _MOST_FOLLOWED))
        self._random = Random(0)

    def add(self, waiting: Waiting, day: date) -> None:
        self.seconds[day] += waiting.seconds
        if self._random.randrange(self._stands_for):
            return
        policy, state, end = waiting.policy, waiting.state, day + FORESEEN
        while True:
            right = self._random.random() < (recall_chance(policy, state, day) or 0)
            grade = Grade.GOOD if right else Grade.AGAIN
            state = next_state(policy, state, grade, day, f"{waiting.card} {day}")
            if state.due is None or not day < state.due <= end:
                return
            day = state.due
            self.seconds[day] += waiting.seconds * self._stands_for
