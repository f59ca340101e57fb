"""The counts that SQLite's triggers keep, against the rows that they count."""

from collections.abc import Iterator

from hardway.app.upkeep.checks.findings import Finding
from hardway.storage import Database

_COUNTED_AFRESH = {
    "card_counts": "SELECT book_id, count(*) FROM collection_cards WHERE live = 1 GROUP BY 1",
    "schedule_counts": """SELECT user_id, book_id, suspended, due NOTNULL OR mastered, count(*)
                          FROM study_schedules WHERE live = 1 GROUP BY 1, 2, 3, 4""",
}


def kept(db: Database) -> Iterator[Finding]:
    """On PostgreSQL they are views, which cannot be wrong."""
    if db.dialect != "sqlite":
        return
    astray = [
        table
        for table, afresh in _COUNTED_AFRESH.items()
        if _rows(db, f"SELECT * FROM {table} WHERE cards <> 0") != _rows(db, afresh)
    ]

    def count_again() -> None:
        for table in astray:
            db.execute(f"DELETE FROM {table}")
            db.execute(f"INSERT INTO {table} {_COUNTED_AFRESH[table]}")

    yield from Finding(
        "counts", "Counts that disagree with the cards", astray, "Count them again.", count_again
    ).if_any()


def _rows(db: Database, sql: str) -> set[tuple[object, ...]]:
    return set(map(tuple, db.all(sql)))
