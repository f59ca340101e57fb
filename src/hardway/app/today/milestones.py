"""The milestones and actions that need someone today."""

from dataclasses import dataclass
from itertools import islice

from hardway.accounts import Session
from hardway.lessons.milestones import activity, catalog
from hardway.lessons.milestones.review import MilestoneSummary, QueuedLesson, Review

_MILESTONES_SHOWN = 5


@dataclass(frozen=True)
class Waiting:
    milestones: list[MilestoneSummary]  # the nearest that have unreviewed lessons
    actions: list[QueuedLesson]  # overdue or stale


def waiting(session: Session) -> Waiting:
    coming = (Review(session, each).summary() for each in catalog.between(session, session.today))
    return Waiting(
        list(islice((each for each in coming if each.unreviewed), _MILESTONES_SHOWN)),
        activity.needing_attention(session, session.today),
    )
