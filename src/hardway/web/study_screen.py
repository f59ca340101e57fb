"""What the study screen's script starts from, online or off."""

from datetime import timedelta

from hardway.accounts import Session
from hardway.collection import cards
from hardway.study.sitting.plan import Choice, Plan, next_due
from hardway.web.api import Json


def sitting_setup(session: Session, choice: Choice, planned: Plan) -> Json:
    coming, tomorrow = next_due(session, choice), session.instant_on(session.today + timedelta(1))
    return {
        "mode": choice.mode,
        "cards": [cards.card_name(card) for card in planned.cards],
        "onlyDue": choice.is_due_queue,
        "today": session.today.isoformat(),
        "dayLeftMs": (tomorrow - session.now) // timedelta(milliseconds=1),
        "nextDueIn": coming and (coming - session.today).days,
    }
