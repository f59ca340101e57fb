"""FSRS-6 through the `fsrs` library, in whole study days."""

import math
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.scheduling import sm2
from hardway.scheduling.intervals import LONGEST, answered, elapsed_days, fuzzed
from hardway.scheduling.state import Grade, Policy, Rules, Scheduler, State

if TYPE_CHECKING:
    import fsrs

# The library counts 24-hour periods and needs only the gap, so every gap starts here.
_LAST_REVIEW = datetime(2000, 1, 1, tzinfo=UTC)


def review(policy: Policy, state: State, grade: Grade, day: date, seed: str) -> State:
    stability, difficulty, interval = predict(policy, state, grade, day)
    if state.is_new and policy.parameters:
        # Each first answer has a parameter of its own, and a fit may leave the four out of order.
        interval = max(predict(policy, state, lower, day)[2] for lower in Grade if lower <= grade)
    return answered(
        state, grade, day, fuzzed(interval, seed), stability=stability, difficulty=difficulty
    )


def predict(policy: Policy, state: State, grade: Grade, day: date) -> tuple[float, float, int]:
    """The stability, difficulty and unfuzzed interval that an answer leads to."""
    import fsrs

    if state.stability is None and state.interval == 0:
        card = fsrs.Card(card_id=0, due=_LAST_REVIEW)
    else:
        card = fsrs.Card(
            card_id=0,
            state=fsrs.State.Review,
            stability=stability_of(state),
            difficulty=_difficulty_of(state),
            due=_LAST_REVIEW,
            last_review=_LAST_REVIEW,
        )
    now = _LAST_REVIEW + timedelta(elapsed_days(state, day))
    model = _model(policy.retention, policy.parameters)
    card, _ = model.review_card(card, fsrs.Rating(grade), now)
    assert card.stability is not None
    assert card.difficulty is not None
    return card.stability, card.difficulty, (card.due - now).days


def stability_of(state: State) -> float:
    """Without a stability, assume that the interval was aimed at 90% recall, which defines it."""
    return state.stability or float(max(state.interval, 1))


def _difficulty_of(state: State) -> float:
    """Without a difficulty, SM-2's first ease stands for 5 and its lowest for 10."""
    if state.difficulty is not None:
        return min(max(state.difficulty, 1.0), 10.0)
    lost = sm2.FIRST_EASE - (state.ease or sm2.FIRST_EASE)
    return min(max(5 + 5 * lost / (sm2.FIRST_EASE - sm2.LOWEST_EASE), 1.0), 10.0)


def check_policy(policy: Policy) -> None:
    """Refuses a retention or parameters that FSRS cannot schedule with."""
    _model(policy.retention, policy.parameters)


def fsrs_parameters(values: Sequence[float]) -> tuple[float, ...]:
    """FSRS-6 parameters from a fit by FSRS-4.5 (17 numbers), 5 (19) or 6 (21).

    Each is brought into its range, as Anki does: earlier versions allowed others, such as 0.
    """
    from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

    weights = list(values)
    if len(weights) == 17:  # version 5 changed the formula for difficulty
        base, slope, step = weights[4:7]
        weights[4:7] = base + 2 * slope, math.log(3 * max(slope, 0) + 1) / 3, step + 0.5
        weights += [0.0, 0.0]
    if len(weights) == 19:  # before version 6 the curve's decay was fixed
        weights += [0.0, 0.5]
    if len(weights) == len(LOWER_BOUNDS_PARAMETERS):
        raised = map(max, weights, LOWER_BOUNDS_PARAMETERS)
        weights = list(map(min, raised, UPPER_BOUNDS_PARAMETERS))
    parameters = tuple(round(weight, 6) for weight in weights)
    check_policy(Policy(Scheduler.FSRS, parameters=parameters))
    return parameters


@lru_cache(maxsize=64)
def _model(retention: float, parameters: tuple[float, ...] | None) -> "fsrs.Scheduler":
    import fsrs

    if not 0.5 <= retention <= 0.99:
        raise HardwayError(
            "The desired retention must be between 0.5 and 0.99, not {retention}.",
            retention=retention,
        )
    try:
        return fsrs.Scheduler(
            parameters=fsrs.Scheduler().parameters if parameters is None else parameters,
            desired_retention=retention,
            learning_steps=(),
            relearning_steps=(),
            maximum_interval=LONGEST,
            enable_fuzzing=False,  # its fuzz draws on the global generator
        )
    except ValueError as error:
        raise HardwayError(
            "The FSRS parameters must be 21 numbers, each within the range that FSRS allows."
        ) from error


RULES = Rules(Phrase("FSRS: fits your memory"), version=1, review=review, models_memory=True)
