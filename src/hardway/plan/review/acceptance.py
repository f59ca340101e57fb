"""Accepting the review: next week's pace and drills, and what to retire, as one operation."""

import json
from collections.abc import Container, Iterable
from dataclasses import replace
from datetime import date
from math import ceil

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import cards, store
from hardway.collection.books import Kind, Library
from hardway.plan.daily.accepted import Accepted
from hardway.plan.review import changes, focus, stored_week
from hardway.plan.review.focus import Pace, Rule
from hardway.plan.review.report import Report
from hardway.plan.review.week import DAYS
from hardway.study import bulk, schedules
from hardway.study.pace import Paces

_MOST_DRILLED_AREAS = 3


def review(session: Session, last_day: date | None = None) -> Report:
    """The learner's own review. The present week's says what accepting it would change."""
    report = stored_week.review(session, last_day)
    if report.week.last_day != session.today:
        return report
    rules = tuple(each.rule for each in report.focus)
    offered = Accepted(session.today, rules, _drills(report), _paces(Library(session), report))
    retired = len(_still_scheduled(session, _to_retire(session, report)))
    return replace(report, changes=changes.under(session, offered, report.weak, retired))


def accept(session: Session, retire: Iterable[int] = ()) -> tuple[Report, list[int]]:
    """Returns the review and the entries retired: its mistakes, and the flashcards in `retire`."""
    ticked = set(retire)
    with session.write(Phrase("Accept the weekly review"), personal=True) as operation:
        report = review(session)
        assert report.changes is not None
        if stray := ticked - set(report.to_retire):
            raise HardwayError(
                "Entry {id} was not mastered this week, so the review cannot retire it.",
                id=min(stray),
            )
        retired, offered = _to_retire(session, report, ticked), report.changes.offered
        bulk.suspend(session, _still_scheduled(session, retired))
        row = {
            "user_id": session.user.id,
            "day": session.today.isoformat(),
            "rules": json.dumps(offered.rules),
            "drills": json.dumps(offered.drills),
            "new_per_day": json.dumps(offered.paces),
        }
        operation.put("accepted_reviews", row)
        return report, retired


def last_accepted(session: Session, first_day: date, last_day: date) -> date | None:
    day = session.db.value(
        "SELECT max(day) FROM accepted_reviews WHERE user_id = ? AND day >= ? AND day <= ?",
        (session.user.id, first_day, last_day),
    )
    return date.fromisoformat(day) if day else None


def _to_retire(session: Session, report: Report, ticked: Container[int] = ()) -> list[int]:
    mastered = store.load(session, [int(item) for item in report.to_retire])
    return [entry.id for entry in mastered if entry.kind is Kind.MISTAKE or entry.id in ticked]


def _drills(report: Report) -> dict[Rule, list[str]]:
    """The areas to drill, by the rule that asks for it."""
    chosen = {each.rule: [each.area.name] for each in report.focus if each.area}
    if Rule.WEAKEST_AREA in chosen:
        others = focus.without_a_rule(report.weak)[:_MOST_DRILLED_AREAS]
        chosen[Rule.WEAKEST_AREA] = [area.name for area in others]
    return chosen


def _paces(library: Library, report: Report) -> Paces:
    """Only where the new limit would hold back a card, or let one more through."""
    limits = {}
    for unseen in report.week.unseen:
        slower = max(1, ceil(len(report.intake(unseen)) / DAYS))
        for book in library.scope([unseen.book_id] if unseen.book_id else []):
            usual = book.new_per_day
            paced = min(usual, slower) if report.pace is Pace.SLOWER else report.pace.of(usual)
            if paced != usual and min(paced, usual) < len(unseen.ids):
                limits[book.id] = (usual, paced)
    return limits


def _still_scheduled(session: Session, entry_ids: list[int]) -> set[int]:
    """The ladder lets a mastered card go by itself, and brings it back if it is missed again."""
    current = schedules.load(session.db, session.user.id, cards.of_entries(session.db, entry_ids))
    return {cards.entry_of(card) for card, schedule in current.items() if schedule.state.due}
