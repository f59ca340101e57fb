"""Turning pasted notes into flashcards. Pasting the same notes again adds nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase, Translator
from hardway.collection import books, store, text
from hardway.collection.books import Book, Kind
from hardway.collection.note_types import BACK, FRONT, REVERSED
from hardway.storage import batches
from hardway.study.flashcards import capture, notes
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.flashcards.notes import Line, Separator


@dataclass(frozen=True)
class Paste:
    deck: str
    flashcards: list[Flashcard]
    repeats: list[Line]  # in the deck already, or earlier in the notes
    skipped: list[tuple[Line, HardwayError]]

    def as_json(self, words: Translator) -> dict[str, Any]:
        return {
            "book": self.deck,
            "added": len(self.flashcards),
            "unchanged": len(self.repeats),
            "skipped": [
                {"row": line.number, "text": _start(line), "reason": words.error(error)}
                for line, error in self.skipped
            ],
        }


def plan(
    session: Session,
    deck: str,
    written: str,
    *,
    tags: str | Iterable[str] = (),
    both_ways: bool = False,
    separator: Separator | None = None,
) -> Paste:
    """What these notes would add. Nothing is stored."""
    tags = text.tags(tags)
    read: list[tuple[Line, Flashcard]] = []
    skipped = []
    for line in notes.split(written, separator):
        try:
            read.append((line, _flashcard(line, tags, both_ways)))
        except HardwayError as error:
            skipped.append((line, error))
    seen = set(capture.twins(session, deck, [flashcard for _, flashcard in read]))
    paste = Paste(text.tidy(deck), [], [], skipped)
    for line, flashcard in read:
        if flashcard.fingerprint in seen:
            paste.repeats.append(line)
        else:
            seen.add(flashcard.fingerprint)
            paste.flashcards.append(flashcard)
    return paste


def add(session: Session, paste: Paste) -> Book:
    """The deck is made if it is missing."""
    if not (paste.flashcards or paste.repeats):
        raise HardwayError("No line makes a card; put a dash, a colon or a tab between its sides.")
    with session.write(Phrase("Paste notes"), paste.deck):
        book = books.ensure(session, paste.deck, Kind.CARD)
        for batch in batches(paste.flashcards):
            store.add(session, Kind.CARD, [flashcard.draft(book.id) for flashcard in batch])
        return book


def _flashcard(line: Line, tags: tuple[str, ...], both_ways: bool) -> Flashcard:
    if line.problem:
        raise HardwayError(line.problem)
    flashcard = Flashcard.written({FRONT: line.front, BACK: line.back}, tags=tags)
    if both_ways and not flashcard.type.is_cloze:
        return Flashcard(flashcard.fields, REVERSED, tags)
    return flashcard


def _start(line: Line) -> str:
    return text.tidy(text.first_line(line.text))
