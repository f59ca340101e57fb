"""Merging a card's history in Anki with its history here.

Reviews are matched by their time, so those that came in before, by package or by review log, and
those that left in an export are all recognised.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

from hardway.accounts import Session
from hardway.collection import cards
from hardway.exchange.anki.days import Days
from hardway.exchange.anki.rows import Card, Queue, Review
from hardway.exchange.anki.states import state_of
from hardway.scheduling import Grade, State
from hardway.scheduling.intervals import LONGEST
from hardway.storage import batches
from hardway.study import replay
from hardway.study.answers import LONGEST_ANSWER_MS
from hardway.study.events import NEW, SUSPENSION, Event, EventKind, Mode, standing

# An export moves answers of one instant apart, and a spreadsheet drops a log's seconds.
_SAME_TIME_MS = 60_000
_IMPORTED = "anki-"
_GRADES = {grade.value: grade for grade in Grade}
_LOGGED = (EventKind.ANSWER, EventKind.RESET, EventKind.RESCHEDULE)


class Merger:
    """Works out the events that one user's card lacks. `stored` is all that it has, undone or not."""

    def __init__(
        self, user_id: int, card: int, stored: list[Event], days: Days, book_id: int = 0
    ) -> None:
        """Give the card's book if it is at hand: each event is then stored without being copied."""
        self._book_id = book_id
        self._card = card
        self._days = days
        self._prefix = f"{_IMPORTED}{user_id}-{card}"
        self._ids = {event.id for event in stored}
        # A review dated in the future was given another date here, and keeps its own in Anki.
        first_dated = {event.id: event.at for event in stored if event.id.startswith(_IMPORTED)}
        self._past = [
            e if (at := first_dated.get(e.seed, e.at)) == e.at else replace(e, at=at)
            for e in standing(stored)
        ]

    def from_log(self, reviews: Sequence[Review]) -> list[Event]:
        return self._events_of(_matched(reviews, self._past)[0])

    def from_collection(
        self,
        card: Card,
        reviews: Sequence[Review],
        logged: Sequence[Review] = (),
        elsewhere: Sequence[Event] = (),
    ) -> list[Event]:
        """New reviews always count. Anki's schedule is ignored if the card was studied here since.

        `logged` are the card's reviews from a log that was imported before it. `elsewhere` is the
        user's history on a card that this one is a copy of; those reviews are not stored twice.
        """
        unseen, unmatched = _matched(reviews, self._past)
        own = [e.at for e in unmatched if not (e.id.startswith(_IMPORTED) or e.is_practice)]
        changed_at = min(max(card.modified * 1000, 0), self._days.now)
        at = reviews[-1].at if reviews else changed_at
        if own:
            unseen = [review for review in unseen if review.grade or review.at < own[0]]
        events = self._events_of(_matched(unseen, elsewhere)[0])
        state = state_of(card, reviews, self._days)
        if (not own or at < own[0]) and self._is_news(state, at, events):
            events.append(self._event(EventKind.SET, at, state=state))
        if logged:
            events += self._events_of(_matched(logged, self._past + events)[0])
        return events + self._suspension(card.queue == Queue.SUSPENDED, changed_at)

    def _is_news(self, state: State, at: int, added: list[Event]) -> bool:
        told = [event for event in self._past if event.moves_state or event.is_practice]
        if any(e.at > at and e.id.startswith(_IMPORTED) for e in told):
            return False  # this copy is older than one that came before
        if any(not event.is_practice for event in added):
            return True
        # A card's own time of change is cut to the second.
        known = next((e.state for e in reversed(told) if e.at < at + 1000), State())
        return known.due != state.due and not _is_done_with(known)

    def _suspension(self, suspended: bool, at: int) -> list[Event]:
        """Only a change in Anki since the last import counts, and only if it is the later one."""
        past = [event for event in self._past if event.kind in SUSPENSION]
        imported = [event for event in past if event.id.startswith(_IMPORTED)]
        if suspended in (_ends_suspended(imported), _ends_suspended(past)):
            return []
        if self._past and _is_done_with(self._past[-1].state):
            return []
        if past and past[-1].at >= at + (past[-1] in imported):
            return []
        return [self._event(EventKind.SUSPEND if suspended else EventKind.RESUME, at)]

    def _events_of(self, reviews: Iterable[Review]) -> list[Event]:
        return [self._event_of(review) for review in reviews]

    def _event_of(self, review: Review) -> Event:
        if review.grade:
            return Event(
                self._new_id(review.at),
                self._card,
                EventKind.ANSWER,
                review.at,
                self._days.at(review.at),
                _GRADES[review.grade],
                Mode.CRAM if review.is_practice else Mode.STUDY,
                duration_ms=min(max(review.duration_ms, 0), LONGEST_ANSWER_MS) or None,
                book_id=self._book_id,
            )
        if review.is_reset:
            return self._event(EventKind.RESET, review.at)
        event = self._event(EventKind.RESCHEDULE, review.at)
        due = event.day + timedelta(min(max(review.interval, 0), LONGEST))
        return replace(event, state=State(due))

    def _event(self, kind: EventKind, at: int, state: State = NEW) -> Event:
        day = self._days.at(at)
        return Event(
            self._new_id(at), self._card, kind, at, day, state=state, book_id=self._book_id
        )

    def _new_id(self, at: int) -> str:
        """The same at every import, unless an event that was undone holds it."""
        event_id, tries = f"{self._prefix}-{at}", 0
        while event_id in self._ids:
            tries += 1
            event_id = f"{self._prefix}-{at}-{tries}"
        self._ids.add(event_id)
        return event_id


def stored_events(session: Session, entry_ids: Sequence[int]) -> dict[int, list[Event]]:
    """This user's events, undone or not, for every card of these entries."""
    found: dict[int, list[Event]] = {}
    for batch in batches(cards.of_entries(session.db, entry_ids)):
        own = replay.histories(session.db, batch)[session.user.id]
        found |= {card: own[card] for card in batch}
    return found


def _matched(reviews: Sequence[Review], past: Sequence[Event]) -> tuple[list[Review], list[Event]]:
    """The reviews that have no event, and the events that have no review."""
    if not past:
        return list(reviews), []
    waiting: dict[int, list[Event]] = {}
    for event in past:
        if event.kind in _LOGGED:
            waiting.setdefault(event.at // _SAME_TIME_MS, []).append(event)
    inexact = [review for review in reviews if not _take(waiting, review, within=0)]
    unseen = [review for review in inexact if not _take(waiting, review, _SAME_TIME_MS)]
    return unseen, [event for events in waiting.values() for event in events]


def _take(waiting: dict[int, list[Event]], review: Review, within: int) -> bool:
    """Remove the first event that this review could be, and say whether there was one."""
    minute = review.at // _SAME_TIME_MS
    for near in (minute - 1, minute, minute + 1) if within else (minute,):
        for event in waiting.get(near, ()):
            if abs(event.at - review.at) <= within and (event.grade or 0) == review.grade:
                waiting[near].remove(event)
                return True
    return False


def _is_done_with(state: State) -> bool:
    """A mastered mistake has no due day, and goes to Anki as a suspended card."""
    return state.mastered and state.due is None


def _ends_suspended(events: list[Event]) -> bool:
    return bool(events) and events[-1].kind is EventKind.SUSPEND
