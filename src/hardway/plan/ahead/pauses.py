"""A pause for a holiday: nothing is due, the streak waits, and no pile waits with it."""

from contextlib import suppress
from datetime import date, timedelta

from hardway.accounts import Session
from hardway.base.errors import DiskFullError, HardwayError
from hardway.base.language import Phrase
from hardway.plan.ahead import backlog
from hardway.study import history, misdated, pace
from hardway.study.pace import Pause

LONGEST = 180  # days
_DAY = timedelta(days=1)


def coming(session: Session) -> Pause | None:
    """The pause that is under way or booked. There is one at most."""
    return next((each for each in pace.pauses(session) if each.last_day >= session.today), None)


def start(session: Session, last_day: date, first_day: date | None = None) -> Pause:
    pause = Pause(first_day or session.today, last_day)
    if not 0 <= (pause.first_day - session.today).days <= 365:
        raise HardwayError("A pause starts today, or within the coming year.")
    if not 0 <= (last_day - pause.first_day).days < LONGEST:
        raise HardwayError("A pause lasts from 1 to {most} days.", most=LONGEST)
    with session.write(Phrase("Pause studying"), personal=True) as operation:
        if other := coming(session):
            raise HardwayError(
                "A pause until {day} is set already; end it first.", day=other.last_day
            )
        operation.insert("pauses", [{"user_id": session.user.id, **vars(pause)}])
        _clear(session, pause)
    return pause


def end(session: Session) -> Pause:
    """Come back early, or cancel. The cards that were put off return to their own days."""
    with session.write(Phrase("End the pause"), personal=True) as operation:
        if (pause := coming(session)) is None:
            raise HardwayError("There is no pause to end.")
        key = {"user_id": session.user.id, "first_day": pause.first_day}
        moves = session.db.all(
            """SELECT e.id, e.card_id FROM study_schedules s JOIN study_events e ON e.id = s.last_event
               WHERE s.user_id = ? AND e.kind = 'reschedule' AND e.sitting = ?""",
            (session.user.id, _reason(pause)),
        )
        history.reverse(session, ((event_id, card) for event_id, card in moves))
        if pause.first_day >= session.today:
            operation.delete("pauses", key)
        else:
            taken = Pause(pause.first_day, session.today - _DAY)
            operation.update("pauses", [key | {"last_day": taken.last_day.isoformat()}])
            _clear(session, taken)
        return pause


def settle(session: Session) -> None:
    """Cards studied after a pause was booked can fall due inside it. This moves those too."""
    misdated.settle(session)  # first, so that no card is missed for being dated in the future
    pauses = [each for each in pace.pauses(session) if each.first_day <= session.today]
    if not pauses or _is_back(session, pauses[-1]):
        return
    pause = pauses[-1]
    if backlog.due_between(session, date.min, pause.last_day):
        moving = session.write(Phrase("Pause studying"), undoable=False, personal=True)
        with suppress(DiskFullError), moving:  # a later look moves them
            _clear(session, pause)


def _is_back(session: Session, pause: Pause) -> bool:
    """From then on, an overdue card is a backlog, and moves only when the learner asks."""
    return bool(
        session.db.value(
            """SELECT 1 FROM plans WHERE user_id = :user AND day > :last
               UNION ALL SELECT 1 FROM study_daily_totals
               WHERE user_id = :user AND day > :last AND day < :today LIMIT 1""",
            {"user": session.user.id, "last": pause.last_day, "today": session.today},
        )
    )


def _clear(session: Session, pause: Pause) -> None:
    """Deal the pause's cards out over as many days as it lasts, or more if the minutes are short."""
    begun = pause.first_day <= session.today
    pile = backlog.due_between(session, date.min if begun else pause.first_day, pause.last_day)
    back = max(pause.last_day + _DAY, session.today)
    longest = max((each.seconds for each in pile), default=0)
    even_share = sum(each.seconds for each in pile) / len(list(pause.days())) + longest
    backlog.move(session, backlog.arrange(session, pile, back, even_share), _reason(pause))


def _reason(pause: Pause) -> str:
    return f"pause {pause.first_day}"
