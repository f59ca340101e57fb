"""A queue holds the lessons that its reader can read. This says where the members' queues differ."""

from typing import NamedTuple

from hardway.accounts import members
from hardway.accounts.session import Session
from hardway.collection.books import Kind, Library
from hardway.lessons.milestones.review import Review
from hardway.storage import batches, marks


class Gaps(NamedTuple):
    unshared: list[str]  # books that add to this user's queue, and that some member cannot read
    unseen: int  # lessons that others pinned or acted on here, and that this user cannot read


def gaps(session: Session, review: Review) -> Gaps:
    db, milestone, library = session.db, review.milestone, Library(session)
    homes = {
        book_id
        for ids in batches(place.entry_id for place in review.places)
        for book_id in db.column(
            f"SELECT book_id FROM collection_entries WHERE id IN ({marks(ids)})", ids
        )
    }
    unshared = [
        library[home].path for home in homes if not members.all_in(db, milestone.book_id, home)
    ]
    mine = [book.id for book in library.of_kind(Kind.LESSON)]
    unseen = db.value(
        f"""SELECT count(*) FROM collection_entries e JOIN collection_books b ON b.id = e.book_id
            WHERE e.id IN (SELECT entry_id FROM pins WHERE milestone_id = ?
                           UNION SELECT entry_id FROM actions WHERE milestone_id = ?)
              AND e.book_id NOT IN ({marks(mine)})
              AND e.trashed_at IS NULL AND b.trashed_at IS NULL""",
        (milestone.id, milestone.id, *mine),
    )
    return Gaps(sorted(unshared), unseen)
