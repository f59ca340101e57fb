"""The derived tables that find entries: `labels` for tags and facets, `search` for words."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from hardway import markup
from hardway.base.errors import DamagedError, DiskFullError
from hardway.collection import text
from hardway.collection.entry import Content, Entry
from hardway.matching import tokens
from hardway.matching.tokens import index_terms, query_terms
from hardway.storage import Database, batches, marks
from hardway.storage.damage import UNREADABLE
from hardway.storage.store import ON_OPENING

TAG = "tag"
# The first number is raised when `terms_of` takes other text from an entry.
VERSION = f"1 {tokens.VERSION} {tokens.stemmer_version()}"

# Every mistake has one, so a search for "mid", on the way to "midpoint", would find them all.
_NOT_SEARCHED = ("importance", "pinned_importance")

_HOLDS = {
    "sqlite": """search MATCH '"' || ? || '"'""",
    "postgres": "terms @@ CAST('''' || ? || '''' AS tsquery)",
}


def add(db: Database, entries: Sequence[Entry]) -> None:
    labels = [
        (entry.id, name, text.fold(value), value, entry.book_id)
        for entry in entries
        for name, value in labels_of(entry.content)
    ]
    db.load("labels", ("entry_id", "name", "folded", "value", "book_id"), labels)
    _add_terms(db, [(entry.id, " ".join(terms_of(db, entry.content))) for entry in entries])


def _add_terms(db: Database, rows: list[tuple[int, str]]) -> None:
    if db.dialect == "sqlite":  # one statement of many rows would make FTS5 flush its buffer
        db.many("INSERT INTO search (rowid, terms) VALUES (?, ?)", rows)
    else:  # terms hold no punctuation, so they read as a tsvector just as they are
        db.load("search", ("rowid", "terms"), rows)


def refresh(db: Database, entry_ids: Iterable[int]) -> None:
    """Make the index agree with these entries, whether they changed, came back or are gone."""
    for batch in batches(entry_ids):
        among = marks(batch)
        db.execute(f"DELETE FROM labels WHERE entry_id IN ({among})", batch)
        db.execute(f"DELETE FROM search WHERE rowid IN ({among})", batch)
        rows = db.all(f"SELECT * FROM entries WHERE id IN ({among}) AND trashed_at IS NULL", batch)
        add(db, [Entry.from_row(row) for row in rows])


def keep_current(db: Database) -> None:
    """Index every entry's words again, if another tokeniser or stemmer made the stored ones."""

    def is_current() -> bool:
        return bool(db.value("SELECT version FROM search_version") == VERSION)

    # A store that is full or damaged must still open, for reading and for `check`.
    with suppress(DamagedError, DiskFullError):
        if is_current():
            return
        with db.in_bulk(), db.transaction():
            if not is_current():  # asked under the lock: another process may have done it
                _index_words_again(db)
                db.execute("UPDATE search_version SET version = ?", (VERSION,))


ON_OPENING.append(keep_current)


def _index_words_again(db: Database) -> None:
    db.execute("DELETE FROM search")
    for ids in batches(db.column("SELECT id FROM entries WHERE trashed_at IS NULL ORDER BY id")):
        rows = []
        for entry_id, stored in db.all(
            f"SELECT id, content FROM entries WHERE id IN ({marks(ids)}) ORDER BY id", ids
        ):
            with suppress(*UNREADABLE):  # `check` names it
                rows.append((entry_id, " ".join(terms_of(db, Content.loads(stored)))))
        _add_terms(db, rows)


def compact(db: Database) -> None:
    """FTS5 only marks an entry's words as deleted, until their part of the index is next merged."""
    if db.dialect == "sqlite":
        db.execute("INSERT INTO search (search) VALUES ('optimize')")


def stored_terms(db: Database, entry_ids: Sequence[int]) -> dict[int, set[str]]:
    terms = "terms" if db.dialect == "sqlite" else "array_to_string(tsvector_to_array(terms), ' ')"
    rows = db.all(
        f"SELECT rowid, {terms} FROM search WHERE rowid IN ({marks(entry_ids)})", entry_ids
    )
    return {entry_id: set(words.split()) for entry_id, words in rows}


def labels_of(content: Content) -> list[tuple[str, str]]:
    labels = [(TAG, tag) for tag in content.tags]
    if content.facets:
        labels += [(name, value) for name, value in content.facets.items() if value]
    return labels


def terms_of(db: Database, content: Content) -> list[str]:
    texts = [markup.plain(field, content.text_format) for field in content.fields.values()]
    for name in content.photos:
        texts += db.column("SELECT text FROM photo_texts WHERE name = ?", (name,))
    texts += content.tags
    if content.facets:
        texts += [value for name, value in content.facets.items() if name not in _NOT_SEARCHED]
    return index_terms("\n".join([*texts, *content.extra.values()]))


def matching_ids(db: Database, words: str) -> tuple[str, str] | None:
    """A subquery and its parameter for the entries that hold every word, the last as a prefix.

    None when the words hold nothing that is indexed, such as punctuation alone.
    """
    if not (terms := query_terms(words)[:64]):
        return None
    if db.dialect == "sqlite":
        query = " ".join(f'"{term}"' for term in terms) + "*"
        return "SELECT rowid FROM search WHERE search MATCH ?", query
    query = " & ".join(f"'{term}'" for term in terms) + ":*"
    return "SELECT rowid FROM search WHERE terms @@ CAST(? AS tsquery)", query


def holding(db: Database, term: str) -> list[int]:
    """The ids of all entries, whoever may read them, that hold one term of the tokeniser's."""
    return db.column(f"SELECT rowid FROM search WHERE {_HOLDS[db.dialect]}", [term])


def lengths(db: Database, entry_ids: Sequence[int]) -> dict[int, int]:
    """How much is indexed of each entry. The unit differs by database, so only ratios matter."""
    sql = f"SELECT rowid, length(terms) FROM search WHERE rowid IN ({marks(entry_ids)})"
    return {entry_id: length for entry_id, length in db.all(sql, entry_ids)}


def count_holding(db: Database, term: str) -> int:
    return int(db.value(f"SELECT count(*) FROM search WHERE {_HOLDS[db.dialect]}", [term]))
