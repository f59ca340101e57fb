"""Short ways to fill a store."""

from dataclasses import is_dataclass
from io import BytesIO

from hardway.collection import cards
from hardway.collection.note_types import BUILT_IN
from hardway.lessons.sources import documents
from hardway.lessons.sources import store as sources
from hardway.study.answers import GRADES, Answer, answer
from hardway.study.flashcards import capture as flashcards
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.mistakes import capture as mistakes
from hardway.study.mistakes.mistake import Mistake


def log(session, title="3/4 + 1/6", **values):
    written = {"subject": "Maths", "mistake": "4/10", "answer": "11/12"} | values
    return mistakes.log(session, Mistake.written(title=title, **written))


def as_json(result):
    """A result as programs get it, except that days stay dates."""
    match result:
        case list() | tuple():
            return [as_json(each) for each in result]
        case dict():
            return {key: as_json(each) for key, each in result.items()}
    return as_json(vars(result)) if is_dataclass(result) else result


def add_card(session, front="hola", back="hello", deck="Spanish", card_type="basic", tags=()):
    """Returns the id of the entry's first card."""
    flashcard = Flashcard.written({"Front": front, "Back": back}, BUILT_IN[card_type], tags)
    return cards.card_id(flashcards.add(session, deck, flashcard).id)


def grade(session, card, name, **details):
    return answer(session, Answer(card, GRADES[name], **details))


def add_user(session, user_id, roles=None):
    session.db.execute("INSERT INTO users (id, name) VALUES (?, 'tutor')", (user_id,))
    for book_id, role in (roles or {}).items():
        session.db.execute("INSERT INTO members VALUES (?, ?, ?)", (user_id, book_id, role))


def picture(kind="PNG", size=(240, 120), colour="white", **options):
    from PIL import Image

    output = BytesIO()
    Image.new("RGB", size, colour).save(output, kind, **options)
    return output.getvalue()


def add_source(session, project, title, text):
    return sources.add(session, project, documents.of_text(text, title))
