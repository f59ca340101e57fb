"""A learner's own marks on single cards: flags, burial, and positions among the new cards.

Each is an event in the card's history, so it is undone, archived and checked like an answer.
"""

from collections.abc import Iterable, Mapping

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.storage import batches
from hardway.study import history, schedules
from hardway.study.events import EventKind, Schedule

FLAGS = range(8)  # Anki's seven colours, and 0 for none


def flag(session: Session, cards: Iterable[int], colour: int) -> int:
    if colour not in FLAGS:
        raise HardwayError("A flag is a number from 0 to 7, not {flag}.", flag=colour)
    return _mark(session, Phrase("Flag cards"), EventKind.FLAG, dict.fromkeys(cards, colour))


def bury(session: Session, cards: Iterable[int]) -> int:
    """Until the next study day."""
    return _mark(session, Phrase("Bury cards"), EventKind.BURY, dict.fromkeys(cards))


def unbury(session: Session, cards: Iterable[int]) -> int:
    return _mark(session, Phrase("Unbury cards"), EventKind.UNBURY, dict.fromkeys(cards))


def reposition(session: Session, positions: Mapping[int, int]) -> int:
    """A card that was never given a position has its entry's id as one."""
    return _mark(session, Phrase("Reposition cards"), EventKind.REPOSITION, positions)


def _mark(
    session: Session, label: Phrase, kind: EventKind, values: Mapping[int, int | None]
) -> int:
    """Returns how many cards it changed."""

    def changes(schedule: Schedule, value: int | None) -> bool:
        if kind in (EventKind.BURY, EventKind.UNBURY):
            return (schedule.buried_on == session.today) != (kind is EventKind.BURY)
        return value != (schedule.flag if kind is EventKind.FLAG else schedule.position)

    total = 0
    with session.write(label, personal=True) as operation:
        for batch in batches(values):
            places = history.readable_places(session, batch)
            before = schedules.load(session.db, session.user.id, batch)
            if events := [
                history.event(session, card, kind, value=values[card])
                for card in batch
                if changes(before[card], values[card])
            ]:
                total += len(history.append(operation, events, places, before))
    return total
