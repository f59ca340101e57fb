"""The cards that a half-written flashcard would make. Nothing is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.collection import note_types, text
from hardway.markup import TextFormat
from hardway.study.flashcards import capture
from hardway.study.flashcards.flashcard import Flashcard

MOST_CARDS = 40  # it is drawn again at every pause in typing


@dataclass(frozen=True)
class PreviewedCard:
    name: str
    front: str  # safe HTML, as is the back
    back: str


@dataclass(frozen=True)
class CardsPreview:
    cards: list[PreviewedCard]
    problem: str | None  # why it could not be saved as it is
    twin: int | None  # an entry of the deck that has the same two sides


def of(
    session: Session,
    fields: Mapping[str, str],
    type_id: str,
    tags: str,
    text_format: TextFormat,
    deck: str,
) -> CardsPreview:
    card_type, words = note_types.get(session, type_id), session.words
    try:
        flashcard, problem = Flashcard.written(fields, card_type, tags, text_format), None
    except HardwayError as error:
        tidied = {name: text.tidy(fields.get(name, "")) for name in card_type.fields}
        flashcard, problem = Flashcard(tidied, card_type, (), text_format), words.error(error)
    cards = [
        PreviewedCard(card_type.card_name(ordinal, words.gettext), *flashcard.faces(ordinal, deck))
        for ordinal in flashcard.ordinals()[:MOST_CARDS]
    ]
    twin = capture.twins(session, deck, [flashcard]).get(flashcard.fingerprint)
    return CardsPreview(cards, problem, twin)
