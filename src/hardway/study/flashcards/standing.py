"""A stored flashcard together with how the learner stands with each of its cards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from hardway import markup
from hardway.accounts import Session
from hardway.collection import cards, store
from hardway.collection.books import Book, Kind, Library
from hardway.collection.entry import Entry
from hardway.collection.note_types import BASIC, REVERSED, SOURCE
from hardway.markup import TextFormat
from hardway.storage import batches
from hardway.study import schedules
from hardway.study.events import Schedule
from hardway.study.flashcards.flashcard import Flashcard


@dataclass(frozen=True)
class Standing:
    entry: Entry
    deck: Book
    flashcard: Flashcard
    schedules: dict[int, Schedule]  # by card
    decks: dict[int, Book]  # by card
    today: date

    @property
    def due(self) -> date | None:
        """The day of its first card that is not suspended."""
        active = [each for each in self.schedules.values() if not each.suspended]
        return min(filter(None, (each.due(self.today) for each in active)), default=None)

    @property
    def suspended(self) -> bool:
        return all(schedule.suspended for schedule in self.schedules.values())

    @property
    def partly_suspended(self) -> bool:
        return not self.suspended and any(each.suspended for each in self.schedules.values())

    @property
    def has_new_card(self) -> bool:
        return any(each.state.is_new and not each.suspended for each in self.schedules.values())

    @property
    def next_review(self) -> date | None:
        """Like `due`, but of the cards that have been studied."""
        active = [each for each in self.schedules.values() if not each.suspended]
        return min(filter(None, (each.state.due for each in active)), default=None)

    def as_json(self, *, hide_answer: bool = False) -> dict[str, Any]:
        flashcard = self.flashcard
        front, back = flashcard.sides
        answer = {"back": back, "fields": dict(flashcard.fields), "extra": dict(flashcard.extra)}
        if hide_answer and flashcard.type not in (BASIC, REVERSED):
            ordinal = cards.ordinal_of(next(iter(self.schedules), 1))
            front = markup.plain(flashcard.faces(ordinal).front, TextFormat.HTML)
        return {
            "id": self.entry.id,
            "kind": Kind.CARD,
            "book": self.deck.path,
            "type": flashcard.type.id,
            "format": flashcard.text_format,
            "front": front,
            **({} if hide_answer else answer),
            "source": flashcard.fields.get(SOURCE, ""),
            "tags": list(flashcard.tags),
            "due": self.due,
            "mastered": all(each.state.mastered for each in self.schedules.values()),
            "suspended": self.suspended,
            "partly_suspended": self.partly_suspended,
            "cards": [
                {"id": cards.card_name(card), "book": self.decks[card].path}
                | schedule.as_json(self.today)
                for card, schedule in self.schedules.items()
            ],
            "revision": self.entry.revision,
        }


def get(session: Session, entry_id: int, book_ids: Iterable[int] = ()) -> Standing:
    return next(of_entries(session, [store.get(session, entry_id, Kind.CARD, book_ids)]))


def of_entries(session: Session, entries: Iterable[Entry]) -> Iterator[Standing]:
    library = Library(session)
    for batch in batches(entries):
        card_ids = (card for entry in batch for card in entry.cards)
        current = schedules.load(session.db, session.user.id, card_ids)
        for entry in batch:
            yield Standing(
                entry,
                library[entry.book_id],
                Flashcard.of(session, entry.content),
                {card: current[card] for card in entry.cards},
                {card: library[book_id] for card, book_id in entry.cards.items()},
                session.today,
            )
