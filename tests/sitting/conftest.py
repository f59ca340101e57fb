import io

import pytest
from PIL import Image

from hardway.collection import cards, media
from hardway.study.flashcards import capture as flashcards
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.mistakes import capture as mistakes
from hardway.study.mistakes.mistake import Mistake


class Make:
    """Each of these returns the id of the new entry's first card."""

    def card(self, session, front, back, deck="Words", **more):
        flashcard = Flashcard.written({"Front": front, "Back": back}, **more)
        return cards.card_id(flashcards.add(session, deck, flashcard).id)

    def deck(self, session, pairs, deck="Words"):
        return [self.card(session, front, back, deck) for front, back in pairs.items()]

    def mistake(self, session, title="Solve 2x = -8", mistake="x = 4", answer="x = -4", **more):
        values = {"subject": "Maths", "title": title, "mistake": mistake, "answer": answer}
        return mistakes.log(session, Mistake.written(**values | more)).card

    def picture(self, session, colour="teal"):
        file = io.BytesIO()
        Image.new("RGB", (120, 80), colour).save(file, "PNG")
        return media.add_upload(session, file.getvalue())


@pytest.fixture
def make():
    return Make()
