"""Changes to many entries at once, each one operation to undo. Each returns how many it changed."""

from collections.abc import Iterable
from dataclasses import replace

from hardway.accounts import Session
from hardway.base.language import Phrase
from hardway.collection import books, cards, search, store, text
from hardway.collection.books import Book, Kind, Library
from hardway.collection.entry import Entry
from hardway.collection.search import Chosen, Selection
from hardway.storage import batches
from hardway.study import history, misdated, replay, schedules
from hardway.study.events import Event, EventKind, Schedule, new_event_id


def retag(
    session: Session, choice: Chosen, add: Iterable[str] = (), remove: Iterable[str] = ()
) -> int:
    added, removed = text.tags(add), {text.fold(tag) for tag in text.tags(remove)}

    def retagged(entry: Entry) -> Entry:
        kept = [tag for tag in entry.content.tags if text.fold(tag) not in removed]
        return replace(entry, content=replace(entry.content, tags=text.tags([*kept, *added])))

    total = 0
    with session.write(Phrase("Change tags")):
        for entries in batches(search.chosen(session, choice)):
            pairs = [(old, new) for old in entries if (new := retagged(old)) != old]
            total += len(store.revise_all(session, pairs))
    return total


def move(session: Session, choice: Chosen, book: Book) -> int:
    """Their histories are replayed under the new book's scheduler."""
    total = 0
    with session.write(Phrase("Move entries"), book.path):
        alike = {each.id for each in Library(session) if each.policy == book.policy}
        for entries in batches(search.chosen(session, choice)):
            moving = [e for e in entries if {e.book_id, *e.cards.values()} != {book.id}]
            same = {card for e in moving for card, old in e.cards.items() if old in alike}
            replay.rebuild(session.db, set(store.move(session, moving, book)) - same)
            total += len(moving)
    return total


def move_to_deck(session: Session, choice: Selection, deck: str) -> int:
    """The deck is made if it is missing, unless there is nothing to move."""
    if not any(search.chosen(session, choice)):
        return 0
    with session.write(Phrase("Move entries"), deck):
        return move(session, choice, books.ensure(session, deck, Kind.CARD))


def reset(session: Session, choice: Chosen) -> int:
    """Make their cards new again. The history stays."""
    return _apply(session, Phrase("Reset scheduling"), choice, EventKind.RESET)


def suspend(session: Session, choice: Chosen) -> int:
    return _apply(session, Phrase("Suspend cards"), choice, EventKind.SUSPEND)


def resume(session: Session, choice: Chosen) -> int:
    return _apply(session, Phrase("Resume cards"), choice, EventKind.RESUME)


def _apply(session: Session, label: Phrase, choice: Chosen, kind: EventKind) -> int:
    db = session.db
    changed: set[int] = set()
    with session.write(label, personal=True) as operation:
        at, day = operation.at, session.today
        for batch in batches(card for e in search.chosen(session, choice) for card in e.cards):
            if kind is EventKind.RESET:
                misdated.redate(session, batch)
            places, before = replay.places(db, batch), schedules.load(db, session.user.id, batch)
            if events := [
                Event(new_event_id(), card, kind, at, day)
                for card in batch
                if _would_change(before[card], kind)
            ]:
                history.append(operation, events, places, before)
                changed.update(cards.entry_of(event.card) for event in events)
    return len(changed)


def _would_change(schedule: Schedule, kind: EventKind) -> bool:
    if kind is EventKind.RESET:
        return not schedule.state.is_new
    return schedule.suspended != (kind is EventKind.SUSPEND)
