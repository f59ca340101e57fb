"""Where a milestone stands: its queue, the action on each lesson, and what has changed since."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from hardway.accounts import Session
from hardway.lessons import register, related
from hardway.lessons.milestones import actions, catalog, queue
from hardway.lessons.milestones.actions import Action
from hardway.lessons.milestones.binding import Binding, Change
from hardway.lessons.milestones.catalog import Milestone
from hardway.lessons.milestones.queue import Place, Points
from hardway.lessons.register import SavedLesson
from hardway.lessons.related import Related


class State(StrEnum):
    UNREVIEWED = "unreviewed"
    STALE = "stale"
    CURRENT = "current"


@dataclass(frozen=True)
class QueuedLesson:
    """A lesson as it stands for one milestone. Outside the queue, its rank and score are null."""

    id: int
    ref: str
    title: str
    milestone: int
    milestone_title: str
    rank: int | None
    score: int | None
    score_parts: Points | None
    sum: str | None
    shared_tags: list[str] | None
    pinned: bool
    passages: list[str]
    state: State
    action: Action | None  # the last of `history`
    history: list[Action]
    changes: list[Change]  # since that action
    fingerprint: str  # of what an action recorded now would bind


@dataclass(frozen=True)
class Counts:
    """Of the lessons in a queue."""

    queued: int
    current: int
    stale: int
    unreviewed: int

    @property
    def open(self) -> int:
        return self.stale + self.unreviewed


@dataclass(frozen=True)
class MilestoneSummary(Counts, Milestone):
    """Its review is complete when `current` equals `queued`."""


@dataclass(frozen=True)
class MilestoneDetail(MilestoneSummary):
    unstaged: dict[str, int]  # if the queue is empty: by tag, the lessons that lack only a stage


@dataclass(frozen=True)
class MilestonePage:
    total: int
    milestones: list[MilestoneSummary]


@dataclass(frozen=True)
class Gate(Counts):
    ok: bool
    lacking: list[QueuedLesson]  # those with no current action


class Review:
    """Counting reads only the lessons that have an action; the rest are read when asked for."""

    def __init__(self, session: Session, milestone: Milestone, ranked: bool = True) -> None:
        """If only actions are wanted, `ranked=False` saves working out the queue."""
        self.session = session
        self.milestone = milestone
        self.places = queue.places(session, milestone) if ranked else []
        self._ranks = {place.entry_id: rank for rank, place in enumerate(self.places, start=1)}
        self._histories = actions.histories(session, milestone)

    def lessons(self, limit: int | None = None, offset: int = 0) -> Iterator[SavedLesson]:
        """Those in the queue, the best first."""
        return register.load(self.session, [p.entry_id for p in self.places[offset:][:limit]])

    def queued(self, limit: int | None = None, offset: int = 0) -> Iterator[QueuedLesson]:
        return map(self.item, self.lessons(limit, offset))

    @cached_property
    def decided(self) -> list[QueuedLesson]:
        """The lessons with an action, in the queue or not, in the order of their labels."""
        return list(map(self.item, register.load(self.session, self._histories)))

    def departed(self) -> Iterator[SavedLesson]:
        """The lessons with an action that have left the queue."""
        return register.load(
            self.session, [id_ for id_ in self._histories if id_ not in self._ranks]
        )

    def item(self, lesson: SavedLesson) -> QueuedLesson:
        words, rank = self.session.words, self._ranks.get(lesson.id)
        place = self.places[rank - 1] if rank else None
        history, now = self._histories.get(lesson.id, []), Binding.of(self.milestone, lesson)
        changes = list(history[-1].binding.changes_to(now, words)) if history else []
        return QueuedLesson(
            id=lesson.id,
            ref=lesson.ref,
            title=lesson.title,
            milestone=self.milestone.id,
            milestone_title=self.milestone.title,
            rank=rank,
            score=place.score if place else None,
            score_parts=place.points if place else None,
            sum=place.sum(words) if place else None,
            shared_tags=list(place.shared_tags) if place else None,
            pinned=bool(place and place.pinned),
            passages=list(now.passages),
            state=State.STALE if changes else State.CURRENT if history else State.UNREVIEWED,
            action=history[-1] if history else None,
            history=history,
            changes=changes,
            fingerprint=now.fingerprint,
        )

    @cached_property
    def counts(self) -> Counts:
        states = [item.state for item in self.decided if item.rank]
        queued, stale = len(self.places), states.count(State.STALE)
        return Counts(queued, len(states) - stale, stale, unreviewed=queued - len(states))

    def summary(self) -> MilestoneSummary:
        return MilestoneSummary(**vars(self.milestone), **vars(self.counts))

    def detail(self) -> MilestoneDetail:
        unstaged = {} if self.places else queue.unstaged(self.session, self.milestone)
        return MilestoneDetail(**vars(self.summary()), unstaged=unstaged)

    def next_place(self) -> Place | None:
        """The first in the queue that has no current action."""
        settled = {item.id for item in self.decided if item.state is State.CURRENT}
        return next((place for place in self.places if place.entry_id not in settled), None)

    def may_also_apply(self, limit: int = 5) -> list[Related]:
        """Active lessons outside the queue whose words match the description, or else the title."""
        ids = ", ".join(map(str, self._ranks)) or "0"
        words = self.milestone.description or self.milestone.title
        return related.find(
            self.session, words, limit, register.ACTIVE.where(f"e.id NOT IN ({ids})")
        )

    def gate(self) -> Gate:
        lacking = [item for item in self.queued() if item.state is not State.CURRENT]
        return Gate(**vars(self.counts), ok=not lacking, lacking=lacking)


def of(session: Session, milestone_id: int) -> Review:
    return Review(session, catalog.get(session, milestone_id))


def coming_first(session: Session, limit: int, offset: int = 0) -> MilestonePage:
    found = sorted(catalog.between(session), key=lambda each: each.date < session.today)
    return MilestonePage(len(found), summaries(session, found[offset:][:limit]))


def summaries(session: Session, milestones: Iterable[Milestone]) -> list[MilestoneSummary]:
    return [Review(session, milestone).summary() for milestone in milestones]
