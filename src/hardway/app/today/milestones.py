"""The milestones and actions that need someone today."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from hardway.accounts import Session
from hardway.lessons.milestones import activity, store
from hardway.lessons.milestones.review import Item, Review

_MILESTONES_SHOWN = 5


@dataclass(frozen=True)
class Waiting:
    coming: list[Review]  # the nearest milestones with unreviewed lessons
    actions: list[Item]  # overdue or stale

    def as_json(self) -> dict[str, Any]:
        return {
            "milestones": [review.as_json() for review in self.coming],
            "actions": [item.as_json() | {"milestone": item.milestone.id} for item in self.actions],
        }


def waiting(session: Session) -> Waiting:
    reviews = (Review(session, milestone) for milestone in store.between(session, session.today))
    return Waiting(
        list(islice((review for review in reviews if review.unreviewed), _MILESTONES_SHOWN)),
        activity.needing_attention(session, session.today),
    )
