"""Answering a card: once, however often the request is sent."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from hardway.accounts import Session
from hardway.base import clock
from hardway.base.errors import ConflictError, NotFoundError
from hardway.base.language import Phrase
from hardway.collection import cards, store, text
from hardway.scheduling import Grade, State
from hardway.storage import journal
from hardway.study import history, misdated, schedules
from hardway.study.events import EventKind, Mode, Schedule, ShownSchedule, new_event_id

GRADES = {grade.name.lower(): grade for grade in Grade} | {
    "wrong": Grade.AGAIN,
    "correct": Grade.GOOD,
}
LONGEST_ANSWER_MS = 10 * 60 * 1000  # past this the learner walked away
# An answer younger than this was given now, and the rest of its age is the network's.
_JUST_NOW = timedelta(seconds=5)
_TEN_YEARS_MS = 3650 * 24 * 3600 * 1000
_TURNS_APART = 1000  # room for the events made here at the same instant


@dataclass(frozen=True)
class Answer:
    card: int
    grade: Grade
    id: str = field(default_factory=new_event_id)  # also seeds the interval's fuzz
    mode: Mode = Mode.STUDY
    at: datetime | None = None  # None: now
    seen: str | None = None  # the schedule's `last_event` when the card was shown
    sitting: str | None = None
    duration_ms: int | None = None
    typed: str = ""
    result: tuple[State, State] | None = None  # from another app: its card before and after


@dataclass(frozen=True)
class Answered(ShownSchedule):
    id: str  # of the answer
    card: str  # such as 12-1
    entry: int


def submit(
    session: Session, card: str, grade: str, ago_ms: int = 0, waited: bool = False, **details: Any
) -> Answered:
    """`answer` by a card's name and one of `GRADES`. `details` are other fields of `Answer`.

    A device says how long ago it took the answer, so its clock does not matter. One that `waited`
    for a connection is late, however young.
    """
    ago = timedelta(milliseconds=min(ago_ms, _TEN_YEARS_MS))
    at = session.now - ago if waited or ago > _JUST_NOW else None
    given = Answer(store.get_card(session, card), GRADES[grade], at=at, **details)
    return Answered(
        **vars(answer(session, given).shown(session.today)),
        id=given.id,
        card=cards.card_name(given.card),
        entry=cards.entry_of(given.card),
    )


def answer(session: Session, given: Answer) -> Schedule:
    """Record an answer and return the card's schedule.

    One that arrives late goes in at its own time, whatever has happened to the card since. One given
    just now, to a card that has changed since it was shown, is refused.
    """
    card = given.card
    with session.write(Phrase("Answer a card"), cards.card_name(card), personal=True) as operation:
        places, before = history.readable_places(session, [card]), schedule_of(session, card)
        if _is_stored(session, given):
            return before
        is_stale = given.seen not in (None, before.last_event)
        if is_stale and given.mode is Mode.STUDY and given.at is None:
            raise ConflictError("That card was answered elsewhere, so this answer was not counted.")
        at, turn = _moment(session, given)
        if before.last_at > operation.at:
            misdated.redate(session, [card])
            before = schedule_of(session, card)
        event = history.event(
            session,
            card,
            EventKind.ANSWER,
            at,
            id=given.id,
            turn=turn,
            grade=given.grade,
            mode=given.mode,
            sitting=given.sitting,
            duration_ms=given.duration_ms and max(0, min(given.duration_ms, LONGEST_ANSWER_MS)),
            typed=text.tidy(given.typed) or None,
        )
        if given.result:
            event = event.carrying(*given.result)
        return history.append(operation, [event], places, {card: before})[card]


def take_back(session: Session, answer_id: str) -> ShownSchedule:
    """Reverse one answer, whatever the user has done to other cards since. Safe to repeat."""
    db = session.db
    with session.write(Phrase("Take back an answer"), undoable=False, personal=True):
        row = db.one(
            """SELECT card_id, operation_id, mode, seq FROM events
               WHERE id = ? AND user_id = ? AND kind = 'answer'""",
            (answer_id, session.user.id),
        )
        if row is None:
            raise NotFoundError("No answer has the id {id}.", id=answer_id)
        card, operation_id, mode, seq = row
        if not db.value("SELECT 1 FROM events WHERE reverses = ?", (answer_id,)):
            if mode == Mode.STUDY and db.value(
                """SELECT 1 FROM standing_events WHERE card_id = ? AND user_id + 0 = ? AND seq > ?
                   AND coalesce(mode, 'study') = 'study'""",
                (card, session.user.id, seq),
            ):
                raise ConflictError("That cannot be undone, because later work depends on it.")
            history.reverse(session, [(answer_id, card)])
            if not db.value(
                "SELECT 1 FROM standing_events WHERE operation_id = ?", (operation_id,)
            ):
                journal.retire(db, operation_id)
        return schedule_of(session, card).shown(session.today)


def schedule_of(session: Session, card: int) -> Schedule:
    return schedules.load(session.db, session.user.id, [card])[card]


def _moment(session: Session, given: Answer) -> tuple[datetime, int]:
    """Between the event that it followed and now, whatever the device's clock says, and its turn.

    The turn comes from the answer alone, so those that crossed at one instant have one order
    whichever arrives first. The worst grade goes last, which is the cautious reading.
    """
    if given.at is None:
        return session.now, 0
    seen_at, seen_turn = session.db.one(
        "SELECT at, turn FROM events WHERE id = ? AND card_id = ? AND user_id = ?",
        (given.seen, given.card, session.user.id),
    ) or (0, 0)
    at = min(max(given.at, clock.from_millis(seen_at)), session.now)
    followed = seen_turn if clock.to_millis(at) == seen_at else 0
    return at, followed + _TURNS_APART * (Grade.EASY + 1 - given.grade)


def _is_stored(session: Session, given: Answer) -> bool:
    row = session.db.one("SELECT card_id, user_id FROM events WHERE id = ?", (given.id,))
    if row and tuple(row) != (given.card, session.user.id):
        raise ConflictError("Another answer has the id {id} already.", id=given.id)
    return row is not None
