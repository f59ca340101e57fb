"""How likely a card is to be recalled."""

import math
from collections.abc import Iterable, Sequence
from datetime import date

from hardway.scheduling.fsrs import stability_of
from hardway.scheduling.intervals import elapsed_days
from hardway.scheduling.state import Policy, State

DEFAULT_DECAY = 0.1542  # the library's last parameter, repeated to spare a dashboard the import


def forgetting_curve(
    stability: float, elapsed_days: float, parameters: Sequence[float] | None = None
) -> float:
    """FSRS-6's chance of recall: 1 at first, and 0.9 after `stability` days."""
    return _curve(stability, [max(elapsed_days, 0)], parameters)[0]


def recall_chance(policy: Policy, state: State, day: date) -> float | None:
    """The chance of a correct answer on `day`, or None for a card never seen."""
    return None if state.is_new else recall_chances(policy, state, day, 1)[0]


def recall_chances(policy: Policy, state: State, first_day: date, days: int) -> list[float]:
    """The chance on each of `days` days in a row, for a card that has been seen."""
    elapsed = elapsed_days(state, first_day)
    span = range(elapsed, elapsed + days)
    if policy.rules.models_memory:
        return _curve(stability_of(state), span, policy.parameters)
    return _curve(max(state.interval, 1), span, None)


def _curve(
    stability: float, elapsed: Iterable[float], parameters: Sequence[float] | None
) -> list[float]:
    decay = parameters[20] if parameters else DEFAULT_DECAY
    rate = (math.pow(0.9, -1 / decay) - 1) / max(stability, 0.001)
    return [math.pow(1 + rate * days, -decay) for days in elapsed]
