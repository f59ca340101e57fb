"""Undoing what one operation did to cards' histories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hardway.accounts import Session
from hardway.storage import Database, Row, journal, marks
from hardway.study import history, replay
from hardway.study.events import Event


def cards_of(db: Database, operation_id: int) -> list[int]:
    """Those whose history the operation added to, or which it made."""
    cards = db.column("SELECT card_id FROM standing_events WHERE operation_id = ?", (operation_id,))
    for made in journal.inserted_ids(db, operation_id, "cards"):
        cards += made
    return cards


def release_new_cards(session: Session, operation_id: int) -> set[int]:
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


def reverse(session: Session, operation_id: int) -> None:
    """Events on cards that remain are reversed, never deleted."""
    events = session.db.all(
        "SELECT id, card_id, user_id FROM standing_events WHERE operation_id = ? ORDER BY seq",
        (operation_id,),
    )
    for learner, rows in _by_user(session, events):
        history.reverse(learner, ((row["id"], row["card_id"]) for row in rows))
    _reinstate(session, operation_id)


def _reinstate(session: Session, operation_id: int) -> None:
    """Bring back the events that the operation reversed, as an import does to move a history."""
    taken_back = session.db.all(
        """SELECT e.* FROM events u JOIN events e ON e.id = u.reverses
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
