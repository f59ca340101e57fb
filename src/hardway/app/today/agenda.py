"""Today's plan, and what else needs the user: milestones, actions and an agent's guards."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from hardway.accounts import Session
from hardway.agents.catalog import summary
from hardway.app.today.agent import Memory, memory
from hardway.app.today.parts import parts_in_use
from hardway.lessons.milestones import activity, catalog
from hardway.lessons.milestones.review import MilestoneSummary, QueuedLesson, Review
from hardway.plan.daily.day import Day, open_day

_MILESTONES_SHOWN = 5


@dataclass(frozen=True)
class Agenda(Day):
    milestones: list[MilestoneSummary]  # the nearest that have unreviewed lessons
    actions: list[QueuedLesson]  # overdue or stale
    guards_to_approve: list[dict[str, Any]]  # entries, under MistakebookSkill's keys


def agenda(session: Session, remembered: Memory | None = None) -> Agenda:
    """`remembered` spares a caller that has read the shelves a second reading."""
    coming = (Review(session, each).summary() for each in catalog.between(session, session.today))
    unapproved = (remembered or memory(parts_in_use(session))).unapproved
    return Agenda(
        **vars(open_day(session)),
        milestones=list(islice((each for each in coming if each.unreviewed), _MILESTONES_SHOWN)),
        actions=activity.needing_attention(session, session.today),
        guards_to_approve=[summary(each) | {"shelf": each.row.shelf.base} for each in unapproved],
    )
