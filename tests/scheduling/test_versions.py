"""What each version of a scheduler gives. If this fails, raise its `version` and add a row."""

from datetime import date, timedelta

import pytest

from hardway.scheduling import Grade, Policy, Scheduler, State, next_state

ANSWERS = [(0, 3), (0, 2), (2, 3), (9, 4), (40, 1), (0, 3), (1, 2), (6, 3), (90, 4)]  # days, grade
PINNED = {
    ("ladder", 1): ([3, 3, 3, 7, 1, 1, 3, 7, 15], [None, None, None]),
    ("sm2", 1): ([1, 6, 14, 21, 1, 1, 1, 6, 11], [1.88, None, None]),
    ("fsrs", 1): ([2, 2, 7, 44, 3, 3, 3, 9, 62], [None, 66.1758, 7.8779]),
}


def results(scheduler):
    """The intervals, and the last ease, stability and difficulty."""
    state, day, intervals = State(), date(2027, 1, 1), []
    for days, grade in ANSWERS:
        day += timedelta(days)
        state = next_state(Policy(scheduler), state, Grade(grade), day, "seed")
        intervals.append(state.interval)
    return intervals, [n and round(n, 4) for n in (state.ease, state.stability, state.difficulty)]


@pytest.mark.parametrize("scheduler", Scheduler)
def test_a_version_keeps_its_results(scheduler):
    assert results(scheduler) == PINNED[scheduler, scheduler.rules.version]
