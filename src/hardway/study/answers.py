"""Answering a card: once, however often the request is sent."""

from dataclasses import dataclass, field
from datetime import datetime

from hardway.accounts import Session
from hardway.base import clock
from hardway.base.errors import ConflictError, NotFoundError
from hardway.base.language import Phrase
from hardway.collection import books, cards, text
from hardway.scheduling import Grade
from hardway.study import history, misdated, replay, schedules
from hardway.study.events import EventKind, Mode, Schedule, new_event_id
from hardway.study.schedules import Place

GRADES = {grade.name.lower(): grade for grade in Grade} | {
    "wrong": Grade.AGAIN,
    "correct": Grade.GOOD,
}
LONGEST_ANSWER_MS = 10 * 60 * 1000  # past this the learner walked away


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


def answer(session: Session, given: Answer) -> Schedule:
    """Record an answer and return the card's schedule.

    One that arrives late goes in at its own time, whatever has happened to the card since. One given
    just now, to a card that has changed since it was shown, is refused.
    """
    card = given.card
    with session.write(Phrase("Answer a card"), cards.card_name(card), personal=True) as operation:
        place, before = _place_of(session, card), schedule_of(session, card)
        if _is_stored(session, given):
            return before
        is_stale = given.seen not in (None, before.last_event)
        if is_stale and given.mode is Mode.STUDY and given.at is None:
            raise ConflictError("That card was answered elsewhere, so this answer was not counted.")
        at = _instant(session, given)
        if before.last_at > operation.at:
            misdated.redate(session, [card])
            before = schedule_of(session, card)
        event = history.event(
            session,
            card,
            EventKind.ANSWER,
            at,
            id=given.id,
            grade=given.grade,
            mode=given.mode,
            sitting=given.sitting,
            duration_ms=given.duration_ms and max(0, min(given.duration_ms, LONGEST_ANSWER_MS)),
            typed=text.tidy(given.typed) or None,
        )
        return history.append(operation, [event], {card: place}, {card: before})[card]


def take_back(session: Session, answer_id: str) -> Schedule:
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
                db.execute("UPDATE operations SET undoable = 0 WHERE id = ?", (operation_id,))
        return schedule_of(session, card)


def schedule_of(session: Session, card: int) -> Schedule:
    return schedules.load(session.db, session.user.id, [card])[card]


def _instant(session: Session, given: Answer) -> datetime:
    """Between the event that it followed and now, whatever the device's clock says."""
    if given.at is None:
        return session.now
    seen_at = session.db.value(
        "SELECT at FROM events WHERE id = ? AND card_id = ? AND user_id = ?",
        (given.seen, given.card, session.user.id),
    )
    return min(max(given.at, clock.from_millis(seen_at or 0)), session.now)


def _place_of(session: Session, card: int) -> Place:
    place = replay.places(session.db, [card]).get(card)
    if not (place and place.live and books.can_read(session, place.book_id)):
        raise NotFoundError("No card has the id {id}.", id=cards.card_name(card))
    return place


def _is_stored(session: Session, given: Answer) -> bool:
    row = session.db.one("SELECT card_id, user_id FROM events WHERE id = ?", (given.id,))
    if row and tuple(row) != (given.card, session.user.id):
        raise ConflictError("Another answer has the id {id} already.", id=given.id)
    return row is not None
