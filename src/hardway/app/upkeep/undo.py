"""Reversing one of a user's operations, whichever process made it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hardway.accounts import Session, audit
from hardway.app.upkeep import later_work
from hardway.app.upkeep.reach import Reach
from hardway.base.errors import ConflictError, HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.collection import index, note_types, presets, trash
from hardway.storage import Row, journal, marks
from hardway.storage.journal import PastOperation, Touched
from hardway.study import history, replay
from hardway.study.events import Event

_POLICY = {"scheduler", "retention", "parameters"}


def undo(session: Session, operation_id: int | None = None) -> PastOperation:
    """Undo the last operation; given an id, only if that is still the last."""
    with session.write(Phrase("Undo"), undoable=False):
        last = journal.last_operation(session.db, session.user.id)
        if last is None:
            raise HardwayError("There is nothing to undo.")
        if operation_id not in (None, last.id):
            raise ConflictError("That is no longer your last change, so it was not undone.")
        return undo_change(session, last.id)


def undo_change(session: Session, operation_id: int) -> PastOperation:
    """Undo one of this user's operations and keep the later ones, unless they depend on it."""
    db = session.db
    with session.write(Phrase("Undo"), undoable=False) as operation:
        standing = journal.operations(db, session.user.id)
        undone = next((each for each in standing if each.id == operation_id), None)
        if undone is None:
            raise NotFoundError(
                "No recent change of yours has the id {id}; it may be undone already.",
                id=operation_id,
            )
        later = standing[: standing.index(undone)]
        operation.about, operation.changed = undone.label, True
        operation.is_about_public = True
        reach = Reach(session, undone.id)
        reach.require_roles()
        with later_work.protected(db, undone, later):
            removed = _release_new_cards(session, undone.id)
            spared = reach.stored_once() if later else reach.used_by_others()
            touched = journal.revert(db, undone.id, spared)
        reach.require_roles()
        reach.require_sound_members()
        later_work.require_sound_books(session, touched)
        note_types.require_sound(
            session, [t for t, edited in touched["note_types"].items() if edited]
        )
        if touched["tutors"]:  # it belongs in no book's log
            audit.record(db, session.user.id, operation.label, undone.label)
        # Events on cards that remain are reversed, never deleted.
        events = db.all(
            "SELECT id, card_id, user_id FROM standing_events WHERE operation_id = ? ORDER BY seq",
            (undone.id,),
        )
        for learner, rows in _by_user(session, events):
            history.reverse(learner, ((row["id"], row["card_id"]) for row in rows))
        _reinstate(session, undone.id)
        _rederive(session, touched, removed)
        return undone


def _release_new_cards(session: Session, operation_id: int) -> set[int]:
    """The cards that the operation made, which are about to go with their history."""
    removed: set[int] = set()
    for cards in journal.inserted_ids(session.db, operation_id, "cards"):
        if session.db.value(
            f"""SELECT 1 FROM standing_events
                WHERE card_id IN ({marks(cards)}) AND operation_id <> ? LIMIT 1""",
            (*cards, operation_id),
        ):
            raise journal.depended_on()
        replay.forget(session.db, cards)
        removed.update(cards)
    return removed


def _reinstate(session: Session, operation_id: int) -> None:
    """Bring back the events that the operation reversed, as an import does to move a history."""
    taken_back = session.db.all(
        """SELECT e.* FROM study_events u JOIN study_events e ON e.id = u.reverses
           WHERE u.operation_id = :id AND e.operation_id <> :id ORDER BY e.at, e.turn, e.seq""",
        {"id": operation_id},
    )
    for learner, rows in _by_user(session, taken_back):
        events = [history.retold(Event.from_row(row), row["card_id"]) for row in rows]
        history.record(learner, events)
        # Each still belongs to the operation that first made it, which may be undone next.
        session.db.many(
            "UPDATE events SET operation_id = ? WHERE id = ?",
            [(row["operation_id"], event.id) for row, event in zip(rows, events, strict=True)],
        )


def _by_user(session: Session, events: Sequence[Row]) -> Iterator[tuple[Session, list[Row]]]:
    """An import that renumbers a shared deck's cards moves every member's history."""
    found = defaultdict(list)
    for row in events:
        found[row["user_id"]].append(row)
    return ((session.for_user(user_id), rows) for user_id, rows in found.items())


def _rederive(session: Session, touched: Touched, removed_cards: set[int]) -> None:
    index.refresh(session.db, touched["entries"])
    trash.follow_cards(session.db, touched["cards"])
    moved = [card for card, columns in touched["cards"].items() if "book_id" in columns]
    replay.rebuild(session.db, (card for card in moved if card not in removed_cards))
    changed = [preset for preset, columns in touched["presets"].items() if columns & _POLICY]
    repointed = [book for book, columns in touched["books"].items() if "preset_id" in columns]
    replay.rebuild_books(session.db, {*presets.books_of(session.db, changed), *repointed})
