"""Entries against their cards, their media and their indexes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from hardway import markup
from hardway.accounts import LOCAL_USER
from hardway.app.upkeep.checks.findings import UNREADABLE, Finding
from hardway.collection import index, media, text
from hardway.collection.cards import card_name
from hardway.collection.entry import Entry
from hardway.storage import Database, backups, batches, marks

_SHOULD_LIVE = """CASE WHEN dropped = 0 AND trashed_at IS NULL AND EXISTS (
    SELECT 1 FROM collection_entries e WHERE e.id = cards.entry_id AND e.trashed_at IS NULL) THEN 1 ELSE 0 END"""


def cards(db: Database) -> Iterator[Finding]:
    wrong = db.column(
        f"SELECT id FROM collection_cards cards WHERE live <> {_SHOULD_LIVE} ORDER BY id"
    )
    yield from Finding(
        "cards",
        "Cards that disagree with their entry about the trash",
        [card_name(card) for card in wrong],
        "Make them follow their entries.",
        partial(db.execute, f"UPDATE cards SET live = {_SHOULD_LIVE} WHERE live <> {_SHOULD_LIVE}"),
    ).if_any()
    bare = db.column(
        """SELECT id FROM collection_entries e WHERE kind <> 'lesson'
           AND NOT EXISTS (SELECT 1 FROM collection_cards cards WHERE entry_id = e.id) ORDER BY id"""
    )
    yield from Finding("no-cards", "Entries that have lost their cards", bare).if_any()


def entries(db: Database) -> Iterator[Finding]:
    unreadable: list[int] = []
    named: set[str] = set()
    misindexed = db.column(
        "SELECT rowid FROM search WHERE rowid NOT IN (SELECT id FROM collection_entries)"
    )
    for ids in batches(db.column("SELECT id FROM collection_entries ORDER BY id")):
        terms, labels = index.stored_terms(db, ids), _stored_labels(db, ids)
        for row in db.all(
            f"SELECT * FROM collection_entries WHERE id IN ({marks(ids)}) ORDER BY id", ids
        ):
            try:
                entry = Entry.from_row(row)
                if (terms.get(entry.id), labels[entry.id]) != _expected_index(db, entry):
                    misindexed.append(entry.id)
                in_fields = map(markup.media_names, entry.content.fields.values())
                named.update(entry.content.photo_files, *in_fields)
            except UNREADABLE:
                unreadable.append(row["id"])
    yield from Finding("entries", "Entries that cannot be read", unreadable).if_any()
    yield from Finding(
        "search",
        "Entries whose search index or tags are out of step",
        misindexed,
        "Index them again.",
        partial(index.refresh, db, misindexed),
    ).if_any()
    yield from _media(db, named)


def _expected_index(db: Database, entry: Entry) -> tuple[set[str] | None, set[tuple[object, ...]]]:
    if entry.trashed:
        return None, set()
    labels = index.labels_of(entry.content)
    rows: set[tuple[object, ...]] = {(n, text.fold(v), v, entry.book_id) for n, v in labels}
    return set(index.terms_of(db, entry.content)), rows


def _stored_labels(db: Database, ids: list[int]) -> dict[int, set[tuple[object, ...]]]:
    labels = defaultdict(set)
    for entry_id, *label in db.all(
        f"SELECT entry_id, name, folded, value, book_id FROM collection_labels WHERE entry_id IN ({marks(ids)})",
        ids,
    ):
        labels[entry_id].add(tuple(label))
    return labels


def _media(db: Database, named: set[str]) -> Iterator[Finding]:
    lost = sorted(named.difference(db.column("SELECT name FROM media")).union(media.damaged(db)))
    kept = [name for name in lost if media.is_intact(name, backups.kept_media(name))]

    def copy_back() -> None:
        for name in kept:
            db.execute("DELETE FROM media WHERE name = ?", (name,))
            row = (name, LOCAL_USER, 0, backups.kept_media(name))
            db.execute(
                "INSERT INTO media (name, added_by, added_at, data) VALUES (?, ?, ?, ?)", row
            )

    description = "Media files that are missing or damaged"
    yield from Finding(
        "media", description, kept, "Copy them from the backups.", copy_back
    ).if_any()
    gone = sorted(set(lost) - set(kept))
    yield from Finding("media", description, gone, "Add the files again.").if_any()
