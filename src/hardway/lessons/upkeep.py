"""What undo, emptying the trash and removing the sample need to know of this package's tables."""

import json
from typing import NamedTuple

from hardway.lessons.lesson import label_of
from hardway.storage import Database, batches, marks
from hardway.storage.journal import Keys

_OF_A_MILESTONE = "SELECT book_id FROM {} t JOIN milestones m ON m.id = t.milestone_id WHERE t.id"
# By table, the query for the books of its rows, given the first column of their keys.
_BOOKS = {
    **dict.fromkeys(["sources", "source_versions"], "SELECT book_id FROM sources WHERE id"),
    **dict.fromkeys(["milestones", "pins"], "SELECT book_id FROM milestones WHERE id"),
    **{table: _OF_A_MILESTONE.format(table) for table in ("actions", "syntheses")},
}


class Filed(NamedTuple):
    book_id: int
    title: str


def filed(db: Database) -> dict[str, dict[int, Filed]]:
    """Every milestone and source, by table and id."""
    return {
        table: {
            row[0]: Filed(*row[1:]) for row in db.tuples(f"SELECT id, book_id, title FROM {table}")
        }
        for table in ("milestones", "sources")
    }


def books_of(db: Database, keys: Keys) -> set[int]:
    return {
        book_id
        for table, query in _BOOKS.items()
        for ids in batches({key[0] for key in keys[table]})
        for book_id in db.column(f"{query} IN ({marks(ids)})", ids)
    }


def labels(db: Database) -> set[str]:
    return set(map(label_of, db.column("SELECT number FROM lessons")))


def erase_claims(db: Database) -> None:
    """A synthesis that rests on a lesson which has gone is withheld, so it needs no claims."""
    known = labels(db)
    stale = [
        (synthesis_id,)
        for synthesis_id, claims in db.all("SELECT id, claims FROM syntheses")
        if any(lesson not in known for _, lesson, _ in json.loads(claims))
    ]
    db.many("UPDATE syntheses SET claims = '[]' WHERE id = ?", stale)
