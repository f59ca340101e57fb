"""Adding and editing one flashcard."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import books, cards, media, note_types, store, text
from hardway.collection.books import Kind, Library
from hardway.collection.entry import Entry
from hardway.collection.note_types import BASIC
from hardway.collection.photos import album
from hardway.collection.search import Selection
from hardway.storage import batches, marks
from hardway.study import bulk
from hardway.study.flashcards import saved
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.flashcards.saved import SavedFlashcard


def create(
    session: Session,
    deck: str,
    fields: Mapping[str, str],
    type_id: str | None = None,
    tags: str | Iterable[str] = (),
    files: Mapping[str, Sequence[Path]] | None = None,
) -> SavedFlashcard:
    """Add a flashcard as it was typed. `files` are images and sounds to append, by field."""
    with session.write(Phrase("Add a card")) as operation:
        filled = dict(fields)
        for name, paths in (files or {}).items():
            for path in paths:
                filled[name] += "\n" + media_markup(album.add_file(session, path))
        card_type = note_types.get(session, type_id) if type_id else None
        flashcard = Flashcard.written(filled, card_type, tags, (card_type or BASIC).text_format)
        operation.about = text.first_line(flashcard.sides[0])
        return saved.get(session, add(session, deck, flashcard).id)


def add(session: Session, deck: str, flashcard: Flashcard) -> Entry:
    """The deck is made if it is missing."""
    with session.write(Phrase("Add a card"), text.first_line(flashcard.sides[0])):
        book = books.ensure(session, deck, Kind.CARD)
        return store.add(session, Kind.CARD, [flashcard.draft(book.id)])[0]


def edit(
    session: Session,
    entry_id: int,
    revision: int | None = None,
    *,
    fields: Mapping[str, str] | None = None,
    type_id: str | None = None,
    tags: str | Iterable[str] | None = None,
    deck: str | None = None,
    within: Iterable[int] = (),
) -> SavedFlashcard:
    """Change what is given, field by field. Each card that remains keeps its schedule.

    A new `deck` takes the cards of the deck in which the entry is shown, seen from `within`.
    """
    with session.write(Phrase("Edit a card"), f"#{entry_id}"):
        entry = store.get(session, entry_id, Kind.CARD, within)
        store.expect_revision(entry, revision)
        old = Flashcard.of(session, entry.content)
        new = Flashcard.written(
            {**old.fields, **(fields or {})},
            note_types.get(session, type_id) if type_id else old.type,
            old.tags if tags is None else tags,
            old.text_format,
            old.extra,
        )
        store.revise(
            session, entry, new.content(), ordinals=new.ordinals(), fingerprint=new.fingerprint
        )
        if not any(each.cards for each in store.load(session, [entry_id])):
            raise HardwayError(
                "That would remove the only card of this note in your decks, and change its cards "
                "in other people's. Delete the card instead."
            )
        if (
            deck is not None
            and (book := books.ensure(session, deck, Kind.CARD)).id != entry.book_id
        ):
            bulk.move(session, Selection(book_ids=(entry.book_id,), ids=(entry_id,)), book)
        return saved.get(session, entry_id)


def twins(session: Session, deck: str, flashcards: Iterable[Flashcard]) -> dict[str, int]:
    """The deck's entries that have the same two sides as one of these, by fingerprint."""
    book = Library(session).at(deck, Kind.CARD)
    if book is None:
        return {}
    return {
        fingerprint: entry_id
        for batch in batches(flashcard.fingerprint for flashcard in flashcards)
        for fingerprint, entry_id in session.db.all(
            f"""SELECT fingerprint, id FROM collection_entries e WHERE fingerprint IN ({marks(batch)})
                AND EXISTS (SELECT 1 FROM collection_cards c WHERE {cards.of_entry_sql([book.id])})""",
            batch,
        )
    }


def media_markup(name: str) -> str:
    """How a Markdown field names a stored image or sound."""
    return f"[sound:{name}]" if media.content_type(name).startswith("audio/") else f"![]({name})"
