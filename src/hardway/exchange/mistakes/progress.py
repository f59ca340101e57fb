"""How far a learner had got with a mistake, as a file states it, and the events that restore it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from hardway.accounts import Session
from hardway.collection import cards
from hardway.collection.entry import Entry
from hardway.scheduling import Grade, State
from hardway.scheduling.ladder import GAPS
from hardway.study import history
from hardway.study.events import Event, EventKind

_SLIP = re.compile(r"((?:19[7-9]|2\d\d)\d-\d\d-\d\d) (repeat|review): ?(.*)", re.DOTALL)


class Slip(NamedTuple):
    """A wrong answer after the first."""

    day: date
    is_repeat: bool  # logged again, rather than missed in a review
    answer: str


@dataclass(frozen=True)
class Progress:
    times_wrong: int | None = None
    correct_in_a_row: int = 0
    due: date | None = None
    last_day: date | None = None
    mastered: bool = False
    suspended: bool = False
    slips: tuple[Slip, ...] = ()

    def events(self, session: Session, entry: Entry) -> Iterator[Event]:
        """They follow the mistake's first logging."""
        card = cards.card_id(entry.id)
        state = self._state(entry.day, session.today)
        for slip in self.slips:
            at = session.instant_on(min(slip.day, session.today))
            if slip.is_repeat:
                yield history.event(session, card, EventKind.MISS, at, typed=slip.answer)
            else:
                # Not an answer, since it was no review of this store's and must not count as one.
                wrong = {"grade": Grade.AGAIN, "typed": slip.answer, "state": state}
                yield history.event(session, card, EventKind.SET, at, **wrong)
        yield history.event(session, card, EventKind.SET, state=state)
        if self.suspended:
            yield history.event(session, card, EventKind.SUSPEND)

    def _state(self, logged: date, today: date) -> State:
        lapses = max(self.times_wrong or 1 + len(self.slips), 1)
        if self.mastered:
            return State(None, GAPS[-1], self.last_day or logged, len(GAPS), lapses, mastered=True)
        gap = GAPS[min(self.correct_in_a_row, len(GAPS) - 1)]
        last_day = self.last_day or (min(self.due - timedelta(gap), today) if self.due else logged)
        due = self.due or last_day + timedelta(gap)
        return State(due, max((due - last_day).days, 1), last_day, self.correct_in_a_row, lapses)


def format_slips(slips: Iterable[Slip]) -> str:
    """One to a line, as `2027-03-01 repeat: x = 3`. An answer's further lines are indented."""
    return "\n".join(
        f"{day} {'repeat' if is_repeat else 'review'}: " + answer.replace("\n", "\n  ")
        for day, is_repeat, answer in slips
    )


def parse_slips(written: str) -> tuple[Slip, ...]:
    slips = []
    for item in re.split(r"\n(?!  )", written):
        if not (found := _SLIP.fullmatch(item)):
            raise ValueError(item)
        answer = found[3].replace("\n  ", "\n")
        slips.append(Slip(date.fromisoformat(found[1]), found[2] == "repeat", answer))
    return tuple(slips)
