"""Fitting the day's work into the day's minutes. Pure."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from hardway.plan.daily.task import Task, TaskKind

NEW_CARD_COST = 2  # in reviews: it has to be read and understood as well as answered


def study_seconds(minutes: float, routine_seconds: float) -> float:
    """The learner's own tasks are deducted first, but a third is always kept for cards."""
    return max(60 * minutes - routine_seconds, 20 * minutes)


def fit(wanted: Sequence[Task], minutes: float) -> list[Task]:
    """The same tasks, most pressing first, each cut to what there is time for."""
    routines = [task for task in wanted if task.has_set_length]
    left = study_seconds(minutes, sum(task.seconds for task in routines))
    fitted = []
    for _, equals in groupby(sorted((t for t in wanted if t not in routines), key=rank), rank):
        tasks = sorted(equals, key=lambda task: -task.seconds_each)
        asked = sum(task.seconds for task in tasks)
        for task in tasks:
            # Equals are cut in proportion; what one cannot use passes to the quicker ones.
            share = left * task.seconds / asked if task.count else 0
            count = min(task.count, max(int(share / task.seconds_each + 1e-6), 1))
            fitted.append(replace(task, count=count if task.seconds_each <= left else 0))
            asked -= task.seconds
            left -= fitted[-1].seconds
    return fitted + routines


def rank(task: Task) -> int:
    """Its place in the list: the lower, the more pressing."""
    match task.kind:
        case TaskKind.NEW:
            return 0 if task.for_exam else 5  # on the day, an unseen card scores nothing
        case TaskKind.ROUTINE | TaskKind.ASSIGNED:
            return 6
        case TaskKind.MISTAKES | TaskKind.REVIEWS:
            return 1 if task.for_exam else 2
    return 3 if task.kind is TaskKind.DRILL else 4
