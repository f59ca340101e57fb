"""A card's history and schedule as Anki's rows."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from hardway.exchange.anki.rows import Card, Queue, ReviewKind, Stage
from hardway.scheduling import State
from hardway.scheduling.sm2 import FIRST_EASE
from hardway.study.events import EventKind, Mode, Schedule, load_state

FIRST_DAY = date(2000, 1, 1)  # an exported collection's day 0

# Bare values, for a loop that runs a million times: enums are slow to look up and to store.
_LEARNING, _REVIEW, _RELEARNING, _FILTERED, _MANUAL = map(int, ReviewKind)
_PRACTICE = frozenset({Mode.CRAM.value, Mode.TEST.value})
_FIRST_EASE = round(FIRST_EASE * 1000)


@dataclass(slots=True)
class Log:
    """A card under Anki's names, and what its history has shown so far."""

    id: int
    note_id: int
    deck_id: int
    answers: int = 0
    answered_at: int = 0
    interval: int = 0
    first_day: str | None = None  # of its answers since any reset
    failed_on: str | None = None


def reviews(
    events: Iterable[tuple[Any, ...]], logs: Mapping[int, Log]
) -> Iterator[tuple[int, ...]]:
    """Rows of `revlog`, from `history.in_order_of_time`. Each card's `Log` is kept up to date.

    Ids are instants, so the reviews of one instant take the milliseconds that follow it.
    """
    row_id = -(2**63)
    for card, at, day, grade, duration_ms, interval, ease, unusual, state in events:
        if (log := logs.get(card)) is None:
            continue
        factor = round(ease * 1000) if ease else _FIRST_EASE
        before = log.interval
        if grade and not unusual:
            # Anki fits FSRS only to cards whose log begins with learning.
            if log.first_day is None or log.first_day == day:
                kind, log.first_day = _LEARNING, day
            else:
                kind = _RELEARNING if log.failed_on == day else _REVIEW
            if grade == 1:
                log.failed_on = day
            log.answers += 1
            log.interval, log.answered_at = interval, at
        elif grade and unusual in _PRACTICE:
            kind, factor = _FILTERED, 0
        else:
            log.interval = interval
            kind, grade, duration_ms = _MANUAL, 0, 0
            if unusual == EventKind.RESET:
                log.first_day, interval, factor = None, 0, 0
            elif unusual == EventKind.RESCHEDULE and (due := load_state(state).due):
                interval = max((due - date.fromisoformat(day)).days, 0)
            else:
                continue
        row_id = at if at > row_id else row_id + 1
        yield row_id, grade, kind, duration_ms or 0, interval, factor, before, log.id


def scheduled(log: Log, ordinal: int, place: int, schedule: Schedule) -> Card:
    """`place` is among the new cards. Anki has no mastered cards, so those are suspended."""
    state = schedule.state
    names = log.id, log.note_id, log.deck_id, ordinal, (schedule.last_at or log.note_id) // 1000
    is_set_aside = schedule.suspended or (state.mastered and state.due is None)
    if state.is_new:
        return Card(*names, Stage.NEW, Queue.SUSPENDED if is_set_aside else Queue.NEW, place)
    return Card(
        *names,
        Stage.REVIEW,
        Queue.SUSPENDED if is_set_aside else Queue.REVIEW,
        ((state.due or state.last_day or FIRST_DAY) - FIRST_DAY).days,
        max(state.interval, 1),
        round(state.ease * 1000) if state.ease else _FIRST_EASE,
        log.answers,
        state.lapses,
        data=_data(log, state),
    )


def _data(log: Log, state: State) -> str:
    """When it was last answered, and its memory state."""
    data: dict[str, float] = {"lrt": log.answered_at // 1000} if log.answers else {}
    if state.stability and state.difficulty:
        data |= {"s": state.stability, "d": state.difficulty}
    return json.dumps(data)
