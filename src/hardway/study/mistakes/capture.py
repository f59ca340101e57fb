"""Logging a mistake, logging it again, and editing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import books, cards, fields, media, store, text
from hardway.collection.books import Book, Kind
from hardway.collection.entry import Draft, Entry
from hardway.study import bulk, history
from hardway.study.events import Event, EventKind
from hardway.study.mistakes import saved, vocabulary
from hardway.study.mistakes.fields import LABELS, TEXTS
from hardway.study.mistakes.mistake import Mistake
from hardway.study.mistakes.saved import FIRST_LOGGING, SavedMistake

# Each repeat stores a revision, so text that grew without end would fill the disk quadratically.
_MOST_GATHERED_CHARS = 10_000


@dataclass(frozen=True, kw_only=True)
class LoggedMistake(SavedMistake):
    repeat: bool  # it was there already, and has one more miss


def log(session: Session, mistake: Mistake) -> LoggedMistake:
    """Add a mistake, or count a repeat on the one with the same question, solution and photos."""
    with session.write(Phrase("Log a mistake"), text.first_line(mistake.title)):
        check(session, mistake)
        book = books.ensure(session, mistake.subject, Kind.MISTAKE)
        rows = session.db.all(
            """SELECT * FROM collection_entries
               WHERE fingerprint = ? AND book_id + 0 = ? AND trashed_at IS NULL ORDER BY id""",
            (mistake.fingerprint, book.id),
        )
        equal = map(Entry.from_row, rows)
        earlier = next(
            (e.id for e in equal if Mistake.of_content(e.content).place == mistake.place), None
        )
        if earlier:
            repeat(session, store.get(session, earlier), mistake)
        entry_id = earlier or add_all(session, book, [mistake])[0].id
        return LoggedMistake(**vars(saved.get(session, entry_id)), repeat=bool(earlier))


def check(session: Session, mistake: Mistake) -> None:
    """Refuse what only the store can show to be wrong."""
    media.require_images(session, (*mistake.photos, *mistake.kept_photos, *mistake.originals))
    if mistake.day and mistake.day > session.today:
        raise HardwayError("The date {day} is in the future.", day=mistake.day)
    if mistake.day and mistake.day.year < 1971:
        raise HardwayError("The date {day} is too long ago.", day=mistake.day)


def add_all(
    session: Session,
    book: Book,
    mistakes: Sequence[Mistake],
    external_ids: Sequence[str] = (),
    guids: Sequence[str] = (),
) -> list[Entry]:
    """Store a batch of checked mistakes that are known to be new."""
    drafts = [
        Draft(
            book.id,
            m.content(),
            day=m.day,
            fingerprint=m.fingerprint,
            external_id=external_id,
            guid=guid or "",
        )
        for m, external_id, guid in zip_longest(mistakes, external_ids, guids)
    ]
    with session.write(Phrase("Log a mistake")):
        entries = store.add(session, Kind.MISTAKE, drafts)
        history.record(
            session,
            (
                replace(_miss(session, entry, mistake), sitting=FIRST_LOGGING)
                for entry, mistake in zip(entries, mistakes, strict=True)
            ),
        )
        return entries


def repeat(session: Session, entry: Entry, again: Mistake) -> Entry:
    """A repeat is a miss. It keeps its wrong answer, and adds what the first one did not say."""
    first = Mistake.of(entry, again.subject)
    labels = fields.filled(LABELS, again) | fields.filled(LABELS, first)
    texts: dict[str, Any] = {
        field.name: _both(getattr(first, field.name), getattr(again, field.name))
        for field in TEXTS
        if not field.required
    }
    merged = replace(
        first,
        tags=text.tags([*first.tags, *again.tags]),
        kept_photos=tuple(dict.fromkeys([*first.kept_photos, *again.kept_photos])),
        photo_edits={**again.photo_edits, **first.photo_edits},
        extra={
            name: _both(first.extra.get(name, ""), again.extra.get(name, ""))
            for name in (*first.extra, *again.extra)
        },
        **labels,
        **texts,
    )
    if again.type and not again.evidence and (not first.type or first.evidence):
        merged = replace(merged, type=again.type, evidence=None)
    if again.importance is vocabulary.Importance.HIGH:
        merged = replace(merged, importance=again.importance)
    with session.write(Phrase("Log a mistake")):
        if merged != first:
            entry = store.revise(session, entry, merged.content())
        history.record(session, [_miss(session, entry, again)])
        return entry


def edit(
    session: Session,
    entry_id: int,
    revision: int | None = None,
    takeaway_was: str | None = None,
    **values: Any,
) -> SavedMistake:
    """Change the values given, as `Mistake.rewritten` reads them. The schedule stays.

    `takeaway_was` is for a takeaway that is sent later, with nobody there to settle a conflict:
    if the stored one is no longer that, both are kept.
    """
    with session.write(Phrase("Edit a mistake"), f"#{entry_id}"):
        entry = store.get(session, entry_id, Kind.MISTAKE)
        store.expect_revision(entry, revision)
        [old] = saved.of_entries(session, [entry])
        new = Mistake.of(entry, old.subject).rewritten(**values)
        if takeaway_was is not None and text.tidy(takeaway_was) != old.takeaway:
            new = replace(new, takeaway=_both(old.takeaway, new.takeaway))
        if values.get("importance") is not None:
            new = replace(new, pinned=old.frequently_missed)
        check(session, replace(new, day=None) if new.day == entry.day else new)
        store.revise(session, entry, new.content(), fingerprint=new.fingerprint, day=new.day)
        if new.subject != old.subject:
            bulk.move(session, [entry_id], books.ensure(session, new.subject, Kind.MISTAKE))
        return saved.get(session, entry_id)


def _both(earlier: str, later: str) -> str:
    """Joined on one line, since a takeaway and a source are edited in one."""
    if f"; {later}; " in f"; {earlier}; " or len(earlier) > _MOST_GATHERED_CHARS:
        return earlier
    return "; ".join(filter(None, [earlier, later]))


def _miss(session: Session, entry: Entry, mistake: Mistake) -> Event:
    at = session.instant_on(mistake.day or session.today)
    return history.event(
        session, cards.card_id(entry.id), EventKind.MISS, at, typed=mistake.mistake
    )
