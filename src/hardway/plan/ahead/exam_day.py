"""Which reviews raise recall on one day the most, and what recall to expect then. Pure.

Memory is modelled with FSRS whatever the book's scheduler, since the others do not predict it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from random import Random

from hardway.plan.daily.time_budget import NEW_CARD_COST
from hardway.scheduling import Grade, Policy, Scheduler, State, forgetting_curve, next_state
from hardway.scheduling import recall_chance as chance
from hardway.scheduling.fsrs import predict
from hardway.study.pace import Exam

FINAL_STRETCH = 21  # days before the exam in which spare time goes on cards not yet due
_WORTH_A_REVIEW = 0.005  # in chance of recall on the day
_KNOWN_AT_FIRST_SIGHT = 0.6


def exam_on(book_id: int, day: date, today: date) -> Exam:
    """The last third of the time is kept for reviews."""
    return Exam(book_id, day, learn_by=today + timedelta(max(1, (day - today).days * 2 // 3)))


def memory_model(policy: Policy) -> Policy:
    return replace(policy, scheduler=Scheduler.FSRS)


def gain(model: Policy, state: State, today: date, exam_day: date) -> float:
    """How much a review today adds to the chance of recall at the exam."""
    known, wait = chance(model, state, today) or 0, (exam_day - today).days
    right, wrong = (
        forgetting_curve(predict(model, state, grade, today)[0], wait, model.parameters)
        for grade in (Grade.GOOD, Grade.AGAIN)
    )
    return known * right + (1 - known) * wrong - (chance(model, state, exam_day) or 0)


def by_gain(model: Policy, states: Mapping[int, State], today: date, exam_day: date) -> list[int]:
    return sorted(states, key=lambda card: -gain(model, states[card], today, exam_day))


def worth_reviewing_early(
    model: Policy, states: Mapping[int, State], today: date, exam_day: date
) -> list[int]:
    """Of cards that are not due, the best first."""
    if not 0 <= (exam_day - today).days <= FINAL_STRETCH:
        return []
    gains = {card: gain(model, state, today, exam_day) for card, state in states.items()}
    return sorted((c for c in gains if gains[c] >= _WORTH_A_REVIEW), key=lambda card: -gains[card])


@dataclass(frozen=True)
class Sample:
    """Some of a book's cards, which stand for all of them in a simulation."""

    states: tuple[State, ...]  # new cards among them in proportion
    total: int  # cards in the book


@lru_cache(maxsize=32)
def expected_recall(
    model: Policy, sample: Sample, exam: Exam, today: date, answers_by_day: tuple[float, ...]
) -> float:
    """Follows the plan on each day before the exam, with a fixed seed. An unseen card scores 0."""
    if not sample.states:
        return 0.0
    states, random = dict(enumerate(sample.states)), Random(0)
    scale, room = len(states) / sample.total, 0.0
    for days_on, answers in enumerate(answers_by_day):
        day, room = today + timedelta(days_on), min(room, NEW_CARD_COST) + answers * scale
        for card in _wanted(model, states, exam, day, room) if room >= 1 else ():
            state = states[card]
            if (cost := NEW_CARD_COST if state.is_new else 1) > room:
                break
            room -= cost
            right = random.random() < (chance(model, state, day) or _KNOWN_AT_FIRST_SIGHT)
            grade = Grade.GOOD if right else Grade.AGAIN
            states[card] = next_state(model, state, grade, day, f"{card} {day}")
    return sum(chance(model, state, exam.day) or 0 for state in states.values()) / len(states)


def _wanted(
    model: Policy, states: dict[int, State], exam: Exam, day: date, room: float
) -> list[int]:
    new = [card for card, state in states.items() if state.is_new]
    due = {card: state for card, state in states.items() if state.due and state.due <= day}
    wanted = new[: exam.new_per_day(len(new), day)]
    room -= NEW_CARD_COST * len(wanted)
    wanted += by_gain(model, due, day, exam.day) if 0 < room < len(due) else due
    if room > len(due):
        rest = {card: s for card, s in states.items() if not s.is_new and card not in due}
        wanted += worth_reviewing_early(model, rest, day, exam.day)
    return wanted
