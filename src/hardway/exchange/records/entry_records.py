"""Entries as records."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from hardway import markup
from hardway.collection import search, store
from hardway.collection.books import Book, Kind, Library
from hardway.exchange.exports import Export
from hardway.lessons import standing as lessons
from hardway.scheduling import Grade
from hardway.study.events import EventKind
from hardway.study.flashcards import standing as flashcards
from hardway.study.mistakes import standing as mistakes

Record = dict[str, Any]


def records(export: Export) -> Iterator[Record]:
    """Book by book, oldest first. They are counted in `export`, and their media are noted."""
    session, selection = export.session, export.selection
    places = {book.id: place for place, book in enumerate(books(export))}
    where, params = search.condition(session, selection)
    rows = session.db.all(f"SELECT e.id, e.book_id FROM collection_entries e WHERE {where}", params)
    in_order = sorted((places.get(book_id, len(places)), entry_id) for entry_id, book_id in rows)
    found = store.load(session, (entry_id for _, entry_id in in_order), selection.book_ids)
    for kind, entries in groupby(found, attrgetter("kind")):
        of_entries, record = _KINDS[kind]
        for standing in of_entries(session, entries):
            content = standing.entry.content
            export.entries += 1
            in_fields = map(markup.media_names, content.fields.values())
            export.media.update(content.photo_files, *in_fields)
            yield record(standing)


def books(export: Export) -> list[Book]:
    return Library(export.session).scope(export.selection.book_ids, export.selection.kind)


def _mistake(standing: mistakes.Standing) -> Record:
    return standing.as_json() | {
        "importance_fixed": standing.mistake.pinned,
        "last_reviewed": standing.schedule.state.last_day,
        "later_wrong_answers": [
            {"date": event.day, "repeat": event.kind is EventKind.MISS, "answer": event.typed}
            for event in standing.events
            if event.typed
            and event.sitting != mistakes.FIRST_LOGGING
            and (event.kind is EventKind.MISS or event.grade is Grade.AGAIN)
        ],
    }


def _flashcard(standing: flashcards.Standing) -> Record:
    record = standing.as_json() | {"guid": standing.entry.guid}
    if not (card_type := standing.flashcard.type).built_in_as:
        record["type_definition"] = json.loads(card_type.dumps()) | {"css": card_type.css}
    return record


_KINDS: dict[Kind, tuple[Any, Any]] = {
    Kind.MISTAKE: (mistakes.of_entries, _mistake),
    Kind.CARD: (flashcards.of_entries, _flashcard),
    Kind.LESSON: (lessons.of_entries, lessons.Standing.as_json),
}
