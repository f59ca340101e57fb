"""One ranking over the register's lessons and the shelves of a project's agent."""

from dataclasses import dataclass
from typing import Any

from hardway.accounts import Session
from hardway.agents import offers
from hardway.agents import recall as agent_recall
from hardway.agents.index import ShelfIndex
from hardway.agents.shelves import OFFERED, Project
from hardway.collection.books import Kind
from hardway.lessons import register, related
from hardway.lessons.lesson import Lesson


@dataclass(frozen=True)
class Recalled:
    id: int | str  # of a lesson, or of an entry on a shelf
    ref: str  # a lesson's label, or that id
    kind: str  # lesson, mistake or note
    title: str
    matched: list[str]  # the text's own words
    score: float
    confident: bool  # strong enough to be shown unasked

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"score": round(self.score, 3)}


def lessons(session: Session, text: str, limit: int = 10) -> list[Recalled]:
    """The register's active lessons alone, the best first."""
    found = []
    for each in related.find(session, text, register.ACTIVE, limit=limit):
        lesson = Lesson.of(each.entry.content)
        evidence = each.matched, each.score, each.confident
        found.append(Recalled(each.entry.id, lesson.label, Kind.LESSON, lesson.title, *evidence))
    return found


def recall(session: Session, project: Project, text: str, limit: int = 10) -> list[Recalled]:
    """Best first. Both sides are scored by `hardway.matching`, so their scores compare."""
    if not limit:
        return []
    found = lessons(session, text, limit)
    if not session.user.is_operator:
        return found
    # An offered lesson is a copy of one in the register, so those places are asked for in addition.
    copies = [
        s for s in project.shelves() if s.scope == OFFERED and offers.name_of(s) != offers.TEAM
    ]
    offered = sum(len(shelf.paths()) for shelf in copies)
    for hit in agent_recall.recall(project, text, limit + offered):
        row, evidence = hit.row, (list(hit.matched), hit.score, hit.confident)
        if row.shelf not in copies:
            found.append(Recalled(row.id, row.id, row.entry_type, row.title, *evidence))
    return sorted(found, key=lambda each: -each.score)[:limit]


def unsearched(project: Project) -> int:
    """How many entries `recall` leaves out, because nobody here has trusted their shelf."""
    with ShelfIndex(project) as index:
        return index.overview.untrusted
