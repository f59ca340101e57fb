"""A stored mistake together with how the learner stands with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from hardway.accounts import Session
from hardway.collection import cards, store
from hardway.collection.books import Kind, Library
from hardway.collection.entry import Entry
from hardway.scheduling import Grade
from hardway.storage import batches, marks
from hardway.study import history, schedules
from hardway.study.events import Event, EventKind, Schedule
from hardway.study.mistakes.mistake import LABELS, TEXTS, Mistake
from hardway.study.mistakes.priority import TAG_IS_SHARED
from hardway.study.mistakes.vocabulary import Importance

# What would give the solution away.
_REVEALING = (
    *("mistake", "answer", "takeaway", "wrong_answers", "type_reason", "extra"),
    *("kept_photos", "photo_edits", "originals"),
)


@dataclass(frozen=True)
class Standing:
    entry: Entry
    mistake: Mistake
    schedule: Schedule
    due: date | None
    events: list[Event]
    shared_tags: tuple[str, ...]  # also on another mistake of the subject

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def card(self) -> int:
        return cards.card_id(self.entry.id)

    @property
    def frequently_missed(self) -> bool:
        return bool(self.shared_tags)

    @property
    def importance(self) -> Importance:
        rises = self.frequently_missed and not self.mistake.pinned
        return self.mistake.importance.raised() if rises else self.mistake.importance

    @property
    def loggings(self) -> list[Event]:
        """The first time that it was logged, and each repeat."""
        return [event for event in self.events if event.kind is EventKind.MISS]

    @property
    def wrong_answers(self) -> list[str]:
        """The first as it now reads, then those of repeats and of missed reviews."""
        wrong = [e for e in self.events if e.kind is EventKind.MISS or e.grade is Grade.AGAIN]
        later = [event.typed for event in wrong if event.typed and event.sitting != FIRST_LOGGING]
        return [self.mistake.mistake, *later]

    def as_json(self, *, hide_answer: bool = False) -> dict[str, Any]:
        mistake, state = self.mistake, self.schedule.state
        data = {
            "id": self.id,
            "kind": Kind.MISTAKE,
            "subject": mistake.subject,
            **{name: getattr(mistake, name) for name in (*TEXTS, *LABELS)},
            "type": mistake.type,
            "type_suggested": mistake.evidence is not None,
            "type_reason": mistake.evidence,
            "tags": list(mistake.tags),
            "importance": self.importance,
            "chosen_importance": mistake.importance,
            "frequently_missed": self.frequently_missed,
            "shared_tags": list(self.shared_tags),
            "photos": list(mistake.photos),
            "kept_photos": list(mistake.kept_photos),
            "photo_edits": dict(self.entry.content.photo_edits),
            "originals": mistake.originals,
            "date": self.entry.day,
            "extra": dict(mistake.extra),
            "wrong_answers": self.wrong_answers,
            "repeats": max(0, len(self.loggings) - 1),
            "times_wrong": state.lapses,
            "correct_in_a_row": state.streak,
            "due": self.due,
            "mastered": state.mastered,
            "suspended": self.schedule.suspended,
            "revision": self.entry.revision,
        }
        return {k: v for k, v in data.items() if not (hide_answer and k in _REVEALING)}


# Marks the event that made the mistake, which need not be its earliest: a repeat can be backdated.
FIRST_LOGGING = "first"


def get(session: Session, entry_id: int) -> Standing:
    return next(of_entries(session, [store.get(session, entry_id, Kind.MISTAKE)]))


def of_entries(session: Session, entries: Iterable[Entry]) -> Iterator[Standing]:
    library = Library(session)
    for batch in batches(entries):
        card_ids = [cards.card_id(entry.id) for entry in batch]
        current = schedules.load(session.db, session.user.id, card_ids)
        events = history.of_cards(session, card_ids)
        shared = _shared_tags(session, [entry.id for entry in batch])
        for entry, card in zip(batch, card_ids, strict=True):
            yield Standing(
                entry,
                Mistake.of(entry, library[entry.book_id].path),
                current[card],
                current[card].due(session.today),
                events[card],
                tuple(shared[entry.id]),
            )


def _shared_tags(session: Session, entry_ids: list[int]) -> dict[int, list[str]]:
    shared = defaultdict(list)
    for entry_id, tag in session.db.all(
        f"""SELECT mine.entry_id, mine.value FROM collection_labels mine
            WHERE mine.entry_id IN ({marks(entry_ids)}) AND {TAG_IS_SHARED} ORDER BY mine.folded""",
        entry_ids,
    ):
        shared[entry_id].append(tag)
    return shared
