"""Taking out of the trash the entries that a file holds. Copies would double their history."""

from collections.abc import Callable, Collection

from hardway.accounts import access
from hardway.accounts.access import Role
from hardway.base.language import Phrase
from hardway.collection import cards, index, store
from hardway.collection.books import Book
from hardway.collection.entry import Entry
from hardway.exchange.candidates import trashed_books
from hardway.exchange.job import Job
from hardway.storage import batches, marks
from hardway.study import replay


def bring_back(
    job: Job, entry_ids: Collection[int], home: Callable[[int], Book | None]
) -> dict[int, Entry]:
    """Those of the entries that had a card in the trash, as they now are.

    A card whose book is in the trash moves to its `home`, if it has one. The rest of that book stays.
    """
    if not entry_ids:
        return {}
    job.borrow(entry_ids)
    session, db, back = job.session, job.session.db, set[int]()
    hidden = trashed_books(session, job.library)
    with session.write(Phrase("Restore entries")) as operation:
        for batch in batches(entry_ids):
            places = {}
            for card, book_id, is_live in db.all(
                f"""SELECT id, book_id, live FROM collection_cards
                    WHERE entry_id IN ({marks(batch)}) AND dropped = 0 ORDER BY id DESC""",
                batch,
            ):
                if book_id in hidden and (book := home(card)):
                    places[card] = book.id
                elif not is_live and job.library.can_edit(book_id):
                    places[card] = book_id
            for book_id in set(places.values()):
                access.require(session, book_id, Role.EDITOR)
            # Undo puts a card back into a deleted book only if the journal shows it leaving the trash.
            operation.update("cards", ({"id": card, "trashed_at": operation.at} for card in places))
            firsts = {cards.entry_of(card): book_id for card, book_id in places.items()}
            for table, rows, more in (("cards", places, {"live": 1}), ("entries", firsts, {})):
                stamp = cards.NOT_TRASHED | more
                operation.update(table, ({"id": n, "book_id": b} | stamp for n, b in rows.items()))
            index.refresh(db, firsts)
            replay.rebuild(db, list(places))
            back.update(firsts)
    job.report.note(
        Phrase("Entries that come back from the trash, with their history: {n}."), len(back)
    )
    return {entry.id: entry for entry in store.load(session, back)} if back else {}
