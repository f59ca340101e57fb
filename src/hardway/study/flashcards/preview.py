"""The cards that a half-written flashcard would make. Nothing is stored."""

from collections.abc import Mapping
from typing import NamedTuple

from hardway.base.errors import HardwayError
from hardway.collection import text
from hardway.collection.note_types import NoteType
from hardway.markup import TextFormat
from hardway.study.flashcards.flashcard import Faces, Flashcard

MOST_CARDS = 40  # it is drawn again at every pause in typing


class Preview(NamedTuple):
    flashcard: Flashcard
    cards: dict[int, Faces]  # by ordinal
    problem: HardwayError | None  # why it could not be saved as it is


def of(
    fields: Mapping[str, str], card_type: NoteType, tags: str, text_format: TextFormat, deck: str
) -> Preview:
    try:
        flashcard, problem = Flashcard.written(fields, card_type, tags, text_format), None
    except HardwayError as error:
        tidied = {name: text.tidy(fields.get(name, "")) for name in card_type.fields}
        flashcard, problem = Flashcard(tidied, card_type, (), text_format), error
    ordinals = flashcard.ordinals()[:MOST_CARDS]
    return Preview(flashcard, {n: flashcard.faces(n, deck) for n in ordinals}, problem)
