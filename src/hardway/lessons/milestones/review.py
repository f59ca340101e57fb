"""Where a milestone stands: its queue, the action on each lesson, and what has changed since."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from hardway.accounts import Session
from hardway.base.language import Translator
from hardway.lessons import standing
from hardway.lessons.milestones import actions, queue
from hardway.lessons.milestones.actions import Action
from hardway.lessons.milestones.binding import Binding, Change
from hardway.lessons.milestones.milestone import Milestone
from hardway.lessons.milestones.queue import Place
from hardway.lessons.standing import Standing


class State(StrEnum):
    UNREVIEWED = "unreviewed"
    STALE = "stale"
    CURRENT = "current"


@dataclass(frozen=True)
class Item:
    """One lesson, as it stands for one milestone."""

    milestone: Milestone
    standing: Standing
    history: list[Action]
    place: Place | None = None  # None: it is not in the queue, or the queue was not read
    rank: int | None = None

    @property
    def action(self) -> Action | None:
        return self.history[-1] if self.history else None

    @cached_property
    def binding(self) -> Binding:
        """What an action recorded now would bind."""
        return Binding.of(self.milestone, self.standing)

    @cached_property
    def changes(self) -> list[Change]:
        return self.action.binding.changes_to(self.binding) if self.action else []

    @property
    def state(self) -> State:
        if self.action is None:
            return State.UNREVIEWED
        return State.STALE if self.changes else State.CURRENT

    def as_json(self) -> dict[str, Any]:
        lesson, place = self.standing.lesson, self.place
        return {
            "id": self.standing.id,
            "ref": lesson.label,
            "rank": self.rank,
            "title": lesson.title,
            "score": place and place.score,
            "score_parts": place and {"tags": place.tag_points, "project": place.project_points},
            "sum": place and place.working(Translator()),
            "shared_tags": place and list(place.shared_tags),
            "pinned": bool(place and place.pinned),
            "passages": list(self.binding.passages),
            "state": self.state,
            "action": self.action and self.action.as_json(),
            "history": [action.as_json() for action in self.history],
            "changes": [change.as_json() for change in self.changes],
            "fingerprint": self.binding.fingerprint,
        }


def with_actions(session: Session, milestone: Milestone) -> Iterator[Item]:
    """The lessons that have an action, without the cost of working out the queue."""
    histories = actions.histories(session, milestone)
    return _items(session, milestone, list(histories), histories)


def _items(
    session: Session, milestone: Milestone, ids: list[int], histories: dict[int, list[Action]]
) -> Iterator[Item]:
    for found in standing.load(session, ids):
        if not found.entry.trashed:
            yield Item(milestone, found, histories.get(found.id, []))


class Review:
    """Counting reads only the lessons that have an action; the rest are read when asked for."""

    def __init__(self, session: Session, milestone: Milestone) -> None:
        self.session = session
        self.milestone = milestone
        self.places = queue.places(session, milestone)
        self._ranks = {place.entry_id: rank for rank, place in enumerate(self.places, start=1)}
        self._histories = actions.histories(session, milestone)

    def queued(self, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        return self._placed([place.entry_id for place in self.places[offset:][:limit]])

    @cached_property
    def decided(self) -> list[Item]:
        """The lessons with an action, in the queue or not, in the order of their labels."""
        return list(self._placed(list(self._histories)))

    @property
    def departed(self) -> list[Item]:
        return [item for item in self.decided if item.place is None]

    @property
    def unreviewed(self) -> int:
        return sum(place.entry_id not in self._histories for place in self.places)

    @property
    def stale(self) -> int:
        return sum(item.state is State.STALE for item in self.decided if item.place)

    @property
    def current(self) -> int:
        return len(self.places) - self.unreviewed - self.stale

    @property
    def next_place(self) -> Place | None:
        """The first in the queue that has no current action."""
        settled = {item.standing.id for item in self.decided if item.state is State.CURRENT}
        return next((place for place in self.places if place.entry_id not in settled), None)

    @cached_property
    def unstaged(self) -> dict[str, int]:
        """Why an empty queue may be empty; see `queue.unstaged`."""
        return {} if self.places else queue.unstaged(self.session, self.milestone)

    @property
    def is_clear(self) -> bool:
        """The gate: every queued lesson has a current action."""
        return self.current == len(self.places)

    def counts(self) -> dict[str, int]:
        return {
            "queued": len(self.places),
            "current": self.current,
            "stale": self.stale,
            "unreviewed": self.unreviewed,
        }

    def as_json(self) -> dict[str, Any]:
        return self.milestone.as_json() | self.counts()

    @cached_property
    def lacking(self) -> list[Item]:
        """The queued lessons that have no current action."""
        return [item for item in self.queued() if item.state is not State.CURRENT]

    def check(self) -> dict[str, Any]:
        lacking = [item.as_json() for item in self.lacking]
        return {"ok": self.is_clear, **self.counts(), "lacking": lacking}

    def _placed(self, entry_ids: list[int]) -> Iterator[Item]:
        for item in _items(self.session, self.milestone, entry_ids, self._histories):
            rank = self._ranks.get(item.standing.id)
            yield replace(item, place=self.places[rank - 1], rank=rank) if rank else item
