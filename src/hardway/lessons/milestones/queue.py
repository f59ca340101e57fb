"""The lessons that a milestone calls up: by the rule, by a pin, or perhaps by their words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase, Translator
from hardway.collection import index, search, text
from hardway.collection.books import Kind, Library
from hardway.collection.search import Selection
from hardway.lessons import related, standing
from hardway.lessons.lesson import PROJECT, STAGE, STATUS, Status, label_of
from hardway.lessons.milestones import store
from hardway.lessons.milestones.milestone import Milestone
from hardway.lessons.standing import Standing
from hardway.storage import marks

POINTS_A_TAG = 2
POINTS_FOR_PROJECT = 1
MEANING = Phrase("The score measures relevance to this milestone, not importance.")


@dataclass(frozen=True)
class Place:
    """A lesson's place in a queue, known without reading the lesson."""

    entry_id: int
    number: int  # of its label
    shared_tags: tuple[str, ...]
    same_project: bool
    pinned: bool

    @property
    def label(self) -> str:
        return label_of(self.number)

    @property
    def tag_points(self) -> int:
        return POINTS_A_TAG * len(self.shared_tags)

    @property
    def project_points(self) -> int:
        return POINTS_FOR_PROJECT * self.same_project

    @property
    def score(self) -> int:
        return self.tag_points + self.project_points

    def working(self, words: Translator) -> str:
        """The sum, spelt out: "2 (access) + 1 (same project) = 3"."""
        terms = [f"{POINTS_A_TAG} ({tag})" for tag in self.shared_tags]
        if self.same_project:
            reason = words.gettext("same project")
            terms.append(f"{POINTS_FOR_PROJECT} ({reason})")
        return f"{' + '.join(terms)} = {self.score}" if terms else "0"


@dataclass(frozen=True)
class Suggestion:
    standing: Standing
    matched: list[str]

    def as_json(self) -> dict[str, Any]:
        lesson = self.standing.lesson
        named = {"id": self.standing.id, "ref": lesson.label, "title": lesson.title}
        return named | {"matched": self.matched}


def places(session: Session, milestone: Milestone) -> list[Place]:
    """Active lessons with the same stage and a shared tag, and those pinned; the best first."""
    books = [book.id for book in Library(session).of_kind(Kind.LESSON)]
    tags = {text.fold(tag): tag for tag in milestone.tags}
    pins = set(
        session.db.column("SELECT entry_id FROM pins WHERE milestone_id = ?", (milestone.id,))
    )
    labelled = f"SELECT entry_id FROM collection_labels WHERE book_id IN ({marks(books)})"
    # An archive keeps many projects in one book, so its lessons match by name.
    namesakes = set(
        session.db.column(
            f"{labelled} AND name = '{PROJECT}' AND folded = ?",
            (*books, text.fold(milestone.project)),
        )
    )
    rows = session.db.all(
        f"""SELECT e.id, n.number, e.book_id, shared.folded
            FROM ({labelled} AND name = '{STAGE}' AND folded = ?
                  INTERSECT {labelled} AND name = '{index.TAG}' AND folded IN ({marks(tags)})
                  UNION SELECT entry_id FROM pins WHERE milestone_id = ?) called
            JOIN collection_entries e ON e.id = called.entry_id
            JOIN lessons n ON n.entry_id = e.id
            LEFT JOIN collection_labels shared ON shared.entry_id = e.id AND shared.name = '{index.TAG}'
                                   AND shared.folded IN ({marks(tags)})
            WHERE e.book_id + 0 IN ({marks(books)}) AND e.trashed_at IS NULL
              AND NOT EXISTS (SELECT 1 FROM collection_labels WHERE entry_id = e.id AND name = '{STATUS}')""",
        (*books, text.fold(milestone.stage), *books, *tags, milestone.id, *tags, *books),
    )
    shared: dict[tuple[int, int, int], set[str]] = defaultdict(set)
    for entry_id, number, book_id, tag in rows:
        shared[entry_id, number, book_id].add(tag)
    found = [
        Place(
            entry_id,
            number,
            tuple(tag for folded, tag in tags.items() if folded in held),
            same_project=book_id == milestone.book_id or entry_id in namesakes,
            pinned=entry_id in pins,
        )
        for (entry_id, number, book_id), held in shared.items()
    ]
    return sorted(found, key=lambda place: (-place.score, place.number))


def unstaged(session: Session, milestone: Milestone) -> dict[str, int]:
    """For each of its tags, the lessons that only lack a stage. Imported registers often have none."""
    lacking = {STAGE: "", STATUS: ""}
    counts = {
        tag: search.count(session, Selection(kind=Kind.LESSON, tags=(tag,), facets=lacking))
        for tag in milestone.tags
    }
    return {tag: count for tag, count in counts.items() if count}


def may_also_apply(
    session: Session, milestone: Milestone, queued: Sequence[Place], limit: int = 5
) -> list[Suggestion]:
    """Active lessons outside the queue whose words match the description, or else the title."""
    ids = ", ".join(str(place.entry_id) for place in queued) or "0"
    among = Selection(facets={STATUS: ""}).where(f"e.id NOT IN ({ids})")
    found = related.find(session, milestone.description or milestone.title, among, limit=limit)
    standings = standing.of_entries(session, [each.entry for each in found])
    return [Suggestion(s, each.matched) for s, each in zip(standings, found, strict=True)]


def pin(session: Session, milestone_id: int, name: int | str) -> Standing:
    with session.write(Phrase("Pin a lesson"), str(name)) as operation:
        milestone, found = store.to_change(session, milestone_id), standing.get(session, name)
        if found.lesson.status is not Status.ACTIVE:
            raise HardwayError(
                "{label} is superseded or retired, so it cannot be pinned.",
                label=found.lesson.label,
            )
        operation.put("pins", {"milestone_id": milestone.id, "entry_id": found.id})
        store.name_in_log(operation, milestone, found.lesson.label)
        return found


def unpin(session: Session, milestone_id: int, name: int | str) -> Standing:
    """Any action on the lesson stays."""
    with session.write(Phrase("Unpin a lesson"), str(name)) as operation:
        milestone, found = store.to_change(session, milestone_id), standing.get(session, name)
        key = (milestone.id, found.id)
        if not session.db.one("SELECT 1 FROM pins WHERE milestone_id = ? AND entry_id = ?", key):
            raise HardwayError("{label} is not pinned to this milestone.", label=found.lesson.label)
        operation.delete("pins", {"milestone_id": milestone.id, "entry_id": found.id})
        store.name_in_log(operation, milestone, found.lesson.label)
        return found
