"""The ladder: fixed gaps, and five correct answers in a row end the scheduling."""

from datetime import date, timedelta

from hardway.base.language import Phrase
from hardway.scheduling.state import Grade, Policy, Rules, State

GAPS = (1, 3, 7, 15, 30)  # days, by the number of correct answers in a row


def review(_policy: Policy, state: State, grade: Grade, day: date, _seed: str) -> State:
    if grade == Grade.AGAIN:
        return _on_rung(0, day, state.lapses + 1)
    is_due = state.is_new or (state.due is not None and state.due <= day)
    return _on_rung(state.streak + 1, day, state.lapses) if is_due else state


def _on_rung(rung: int, day: date, lapses: int) -> State:
    if rung >= len(GAPS):
        # The last gap stays as the interval, since recall is estimated from it.
        return State(None, GAPS[-1], day, len(GAPS), lapses, mastered=True)
    return State(day + timedelta(GAPS[rung]), GAPS[rung], day, rung, lapses)


RULES = Rules(Phrase("Ladder: 1, 3, 7, 15, 30 days"), version=1, review=review, pass_or_fail=True)
