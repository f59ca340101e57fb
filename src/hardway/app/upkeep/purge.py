"""Emptying the trash: the one change that cannot be undone."""

from hardway.accounts import Session, access, audit, members, withdrawals
from hardway.app.upkeep import traces
from hardway.base import clock
from hardway.base.errors import StorageError
from hardway.base.language import Phrase
from hardway.collection import cards, index, presets, trash
from hardway.lessons.milestones import store as milestones
from hardway.lessons.sources import catalog as sources
from hardway.storage import Database, batches, journal, marks
from hardway.study import replay, streaks


def empty_trash(session: Session) -> int:
    """Remove what is in this user's trash for good, and return how many entries went,
    in whole or in part.

    What they deleted in a book that is not theirs stays in its owners' trash instead.
    """
    db = session.db
    if not any(_contents(session).values()):
        return 0
    trash.safety_copy(session, "before-emptying-trash")
    with session.write(Phrase("Empty the trash"), undoable=False) as operation:
        contents = _contents(session)
        going = {table: [r.id for r in rows if r.may_purge] for table, rows in contents.items()}
        for table, rows in contents.items():
            passed_on = ({"id": row.id, "trashed_by": None} for row in rows if not row.may_purge)
            operation.update(table, passed_on)
        books = [each for book in going["books"] for each in members.with_inner(db, book)]
        homes = {row.book_id for rows in contents.values() for row in rows if row.may_purge}
        if homes:
            audit.record(db, session.user.id, operation.label, book_ids={*books, *homes})
        touched = [*books, *homes]
        for user_id in db.column(
            f"SELECT DISTINCT user_id FROM accounts_members WHERE book_id IN ({marks(touched)})",
            touched,
        ):
            streaks.keep_breaks(Session(db, user_id, session.now))
        inside = f"book_id IN ({marks(books)})"
        entry_ids = going["entries"] + db.column(
            f"""SELECT id FROM collection_entries e WHERE {inside}
                AND NOT EXISTS (SELECT 1 FROM collection_cards cards WHERE entry_id = e.id AND dropped = 0)""",
            books,
        )
        card_ids = going["cards"]
        card_ids += db.column(
            f"SELECT id FROM collection_cards cards WHERE dropped = 0 AND {inside}", books
        )
        entry_ids += _remove_cards(session, card_ids)
        with traces.erasing(db, entry_ids, session.now):
            milestones.forget_these(db, going["milestones"])
            sources.forget(db, going["sources"])
            remove_for_good(session, entry_ids, books)
        trash.follow_cards(db, card_ids)
    try:
        db.scrub()
    except StorageError as error:
        raise StorageError(
            "The trash is empty, but the database file could not be rewritten without it. {cause}",
            cause=error,
        ) from error
    return len({*entry_ids, *map(cards.entry_of, card_ids)})


def _contents(session: Session) -> dict[str, list[access.Deleted]]:
    return trash.contents(session) | {"books": access.in_trash(session, "books")}


def remove_for_good(session: Session, entry_ids: list[int], books: list[int]) -> None:
    """Remove entries, then books that hold no others' cards. It ends this user's undo history."""
    db, among = session.db, marks(books)
    milestones.forget(db, entry_ids, books)
    for batch in batches(entry_ids):
        _remove_entries(db, batch)
    # An entry with cards elsewhere outlasts its book and joins them, and its dropped cards follow.
    outlasting = db.column(
        f"SELECT id FROM collection_entries entries WHERE book_id IN ({among})", books
    )
    db.execute(
        f"""UPDATE entries SET book_id = (SELECT book_id FROM collection_cards cards WHERE entry_id = entries.id
                                          ORDER BY dropped, live DESC, id LIMIT 1)
            WHERE book_id IN ({among})""",
        books,
    )
    index.refresh(db, outlasting)
    dropped = db.column(f"SELECT id FROM collection_cards cards WHERE book_id IN ({among})", books)
    db.execute(
        f"""UPDATE cards SET book_id = (SELECT book_id FROM collection_entries entries WHERE id = cards.entry_id)
            WHERE book_id IN ({among})""",
        books,
    )
    replay.rebuild(db, dropped)
    sources.release(db, books)
    withdrawals.remove_members(db, books)
    db.execute(f"DELETE FROM books WHERE id IN ({among})", books)
    presets.remove_unused(db)
    journal.forget(db, session.user.id)


def _remove_cards(session: Session, card_ids: list[int]) -> list[int]:
    """Remove those whose entries have other cards, and return the entries that have none."""
    db, going, emptied = session.db, set(card_ids), []
    for batch in batches(dict.fromkeys(map(cards.entry_of, card_ids))):
        marked = []
        for entry_id, rows in cards.rows_by_entry(db, batch).items():
            if staying := [row for row in rows if row["id"] not in going]:
                book_id = staying[0]["book_id"]
                marked += [(row["id"], entry_id, book_id) for row in rows if row["id"] in going]
            else:
                emptied.append(entry_id)
        replay.forget(db, [card for card, _, _ in marked], keep_counts=True)
        db.many("DELETE FROM cards WHERE id = ?", [(card,) for card, _, _ in marked])
        # An empty row stays, so that no edit of the entry makes the card again.
        db.many(
            """INSERT INTO cards (id, entry_id, book_id, dropped, live, trashed_at)
               VALUES (?, ?, ?, 1, 0, ?)""",
            [(*row, clock.to_millis(session.now)) for row in marked],
        )
    return emptied


def _remove_entries(db: Database, entry_ids: list[int]) -> None:
    among = marks(entry_ids)
    card_ids = db.column(
        f"SELECT id FROM collection_cards cards WHERE entry_id IN ({among})", entry_ids
    )
    replay.forget(db, card_ids, keep_counts=True)
    db.execute(f"DELETE FROM cards WHERE entry_id IN ({among})", entry_ids)
    db.execute(f"DELETE FROM revisions WHERE entry_id IN ({among})", entry_ids)
    db.execute(f"DELETE FROM entries WHERE id IN ({among})", entry_ids)
    index.refresh(db, entry_ids)
