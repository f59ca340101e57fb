"""Changing a book or a preset, and with it the schedules of their cards."""

from dataclasses import replace
from typing import Any

from hardway.accounts import Session
from hardway.base.language import Phrase
from hardway.collection import books, presets
from hardway.collection.books import Book, Library
from hardway.collection.presets import Preset
from hardway.scheduling import Scheduler, check_policy
from hardway.study import replay


def change(
    session: Session,
    book_id: int,
    *,
    name: str | None = None,
    scheduler: Scheduler | None = None,
    retention: float | None = None,
    **settings: Any,
) -> Book:
    """Change what is not None. `settings` are fields of `Book`; 0 reviews a day lifts that limit."""
    with session.write(Phrase("Change a book")) as operation:
        book = Library(session)[book_id]
        operation.about = book.path
        given = {key: value for key, value in settings.items() if value is not None}
        if given.get("reviews_per_day") == 0:
            given["reviews_per_day"] = None
        policy = replace(
            book.policy,
            scheduler=scheduler or book.policy.scheduler,
            retention=book.policy.retention if retention is None else retention,
        )
        path = book.path if name is None else name
        return save(session, replace(book, path=path, policy=policy, **given))


def save(session: Session, book: Book) -> Book:
    """A new policy replays every history, here and in inner books that shared the old one."""
    with session.write(Phrase("Change a book"), book.path):
        old_policy = Library(session)[book.id].policy
        saved = books.save(session, book)
        if book.policy != old_policy:
            check_policy(book.policy)
            library = Library(session)
            inner = [each for each in library.within([saved])[1:] if each.policy == old_policy]
            for each in inner:
                books.save(session, replace(each, policy=book.policy))
            replay.rebuild_books(session.db, [book.id, *(each.id for each in inner)])
        return saved


def save_preset(session: Session, preset: Preset) -> None:
    """Change every book that points at it."""
    with session.write(Phrase("Change a preset"), preset.name):
        old_policy = presets.get(session, preset.id).policy
        book_ids = presets.save(session, preset)
        if preset.policy != old_policy:
            check_policy(preset.policy)
            replay.rebuild_books(session.db, book_ids)


def use_preset(session: Session, book_id: int, preset_id: int) -> None:
    """Have a book share another's preset."""
    with session.write(Phrase("Change a book")) as operation:
        book = Library(session)[book_id]
        operation.about = book.path
        presets.point(session, book_id, preset_id)
        if presets.get(session, preset_id).policy != book.policy:
            replay.rebuild_books(session.db, [book_id])
