"""Schedules that a file states, as Obsidian's plugin does. One holds until its card is studied here."""

from collections.abc import Mapping
from datetime import date

from hardway.collection import cards
from hardway.exchange.job import Job
from hardway.exchange.updates import Change
from hardway.scheduling import State
from hardway.study import history
from hardway.study.events import Event, EventKind


def follow(job: Job, entry_id: int, states: Mapping[int, State]) -> list[Change]:
    """`states` are by ordinal."""
    if not states:
        return []
    job.borrow([entry_id])
    session, events, changes = job.session, [], []
    live = cards.of_entries(session.db, [entry_id])
    past = history.of_cards(session, live)
    for card in live:
        moving = [e for e in past[card] if e.moves_state]
        if (state := states.get(cards.ordinal_of(card))) and _is_news(state, moving):
            events.append(history.event(session, card, EventKind.SET, state=state))
            changes.append(
                Change("due", str(moving[-1].state.due if moving else ""), str(state.due))
            )
    history.record(session, events)
    return changes


def _is_news(state: State, moving: list[Event]) -> bool:
    if state.is_new or any(event.kind is not EventKind.SET for event in moving):
        return False
    return not moving or (state.last_day or date.min) > (moving[-1].state.last_day or date.min)
