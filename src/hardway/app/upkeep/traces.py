"""Erasing what else in the store repeats the words and pictures of things removed for good."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from hardway.base import clock
from hardway.collection import headline, index, media_access, text
from hardway.collection.books import SEPARATOR
from hardway.collection.entry import Content
from hardway.lessons.lesson import label_of
from hardway.storage import Database, batches, journal, marks

_UPLOAD_GRACE = timedelta(days=7)  # a half-written form may hold a photo that no entry names yet
_TITLED = {"books": "name", "milestones": "title", "sources": "title"}
_REFERRING = {"entry_id": "entries", "milestone_id": "milestones", "source_id": "sources"}
_TYPE_ID = re.compile(r'"([0-9a-f]{16})"')
_ID_IN_REPLY = re.compile(r'"(?:id|\w+_id|entry|card|source)": "?(\d+)')


@dataclass
class _Gone:
    ids: dict[str, set[int]]  # by table
    titles: set[str] = field(default_factory=set)  # as `_gist` gives them
    labels: set[str] = field(default_factory=set)  # tags and facets, folded
    books: set[str] = field(default_factory=set)  # names, folded, that no other book has
    media: set[str] = field(default_factory=set)
    note_types: set[str] = field(default_factory=set)

    def is_named_by(self, words: str) -> bool:
        """Whether a line of a log or a plan is a title or a path, perhaps with a remark after it."""
        forms = {words, words.rpartition(" (")[0], words.partition(" · ")[0]} - {""}
        names = {text.fold(name) for form in forms for name in form.split(SEPARATOR)}
        return not (self.titles.isdisjoint(map(_gist, forms)) and self.books.isdisjoint(names))


@contextmanager
def erasing(db: Database, entry_ids: Sequence[int], now: datetime) -> Iterator[None]:
    """Around the removal of these entries, and of any books, milestones and sources."""
    gone = _Gone({"entries": set(entry_ids)})
    for batch in batches(entry_ids):
        _note_entries(db, batch, gone)
    before = _titles(db)
    yield
    after = _titles(db)
    for table, titles in before.items():
        gone.ids[table] = titles.keys() - after[table].keys()
    for table in ("milestones", "sources"):
        gone.titles.update(_gist(before[table][each]) for each in gone.ids[table])
    for batch in batches(gone.ids["books"]):  # the log also has the names that they once had
        named = db.column(
            f"SELECT DISTINCT book FROM audit WHERE book_id IN ({marks(batch)})", batch
        )
        gone.books.update(map(text.fold, filter(None, named)))
    gone.books.update(text.fold(before["books"][each]) for each in gone.ids["books"])
    gone.books -= set(map(text.fold, after["books"].values()))
    _erase_in_audit(db, gone)
    _erase_in_journal(db, gone)
    _erase_in_replies(db, gone)
    _erase_in_plans(db, gone)
    _erase_in_syntheses(db)
    _remove_unused_files(db, gone, now)
    index.compact(db)


def _note_entries(db: Database, entry_ids: list[int], gone: _Gone) -> None:
    among = marks(entry_ids)
    for stored in db.column(
        f"""SELECT content FROM collection_entries WHERE id IN ({among})
            UNION ALL SELECT content FROM collection_revisions WHERE entry_id IN ({among})""",
        entry_ids * 2,
    ):
        content = Content.loads(stored)
        first = next(filter(None, content.fields.values()), "")
        gone.titles.update(map(_gist, (first, headline.of_content(content))))
        gone.labels.update(text.fold(value) for _, value in index.labels_of(content))
        gone.media.update(media_access.NAME.findall(stored))
        gone.note_types.update(_TYPE_ID.findall(stored))


def _titles(db: Database) -> dict[str, dict[int, str]]:
    return {
        table: dict(db.tuples(f"SELECT id, {column} FROM {table}"))
        for table, column in _TITLED.items()
    }


def _gist(title: str) -> str:
    """The same for a title however it was spaced, and wherever a log cut it short."""
    return "".join(filter(str.isprintable, "".join(title[:400].split())))[:32]


def _erase_in_audit(db: Database, gone: _Gone) -> None:
    """Each line keeps who did what, to whom and when.

    One from format 1, or from before a restore, does not say which row it is about. It goes by its words.
    """
    people = set(db.column("SELECT name FROM accounts_users"))
    changes = []
    for line, about, table, book_id, book in db.tuples(
        "SELECT id, about, about_table, book_id, book FROM audit"
    ):
        has_gone = book_id in gone.ids["books"] or (not book_id and gone.is_named_by(book or ""))
        names_it = not table and about not in people and (has_gone or gone.is_named_by(about))
        if names_it or has_gone:
            changes.append(("" if names_it else about, None if has_gone else book, line))
    db.many("UPDATE audit SET about = ?, book = ? WHERE id = ?", changes)
    for table in ("entries", *_TITLED):
        db.execute(
            f"""UPDATE audit SET about = '' WHERE about_table = ? AND about <> ''
                AND NOT EXISTS (SELECT 1 FROM {table} WHERE id = audit.about_id)""",
            (table,),
        )


def _erase_in_journal(db: Database, gone: _Gone) -> None:
    def has_gone(table: str, row: dict[str, Any]) -> bool:
        keys = {"id": table, **_REFERRING}
        return any(row.get(key) in gone.ids.get(name, ()) for key, name in keys.items())

    journal.erase(db, has_gone)
    _blank(db, "operations", "about", ("id",), gone.is_named_by, "")


def _erase_in_replies(db: Database, gone: _Gone) -> None:
    """The key stays, so that a retry still changes nothing."""
    ids = set().union(*gone.ids.values())

    def repeats(body: str) -> bool:
        by_id = not ids.isdisjoint(map(int, _ID_IN_REPLY.findall(body)))
        return by_id or any(map(gone.is_named_by, _texts(json.loads(body))))

    _blank(db, "replies", "body", ("user_id", "request_key"), repeats, "{}")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _erase_in_plans(db: Database, gone: _Gone) -> None:
    """An area is a book's path, a tag or a chapter. A task keeps its counts, and a drill goes."""
    labels = gone.labels - set(db.column("SELECT DISTINCT folded FROM collection_labels"))

    def has_gone(area: str) -> bool:
        return text.fold(area) in labels or not gone.books.isdisjoint(
            map(text.fold, area.split(SEPARATOR))
        )

    for user_id, day, stored in db.all("SELECT user_id, day, tasks FROM plans"):
        tasks = json.loads(stored)
        # A task with a title is one that a person wrote.
        if named := [task for task in tasks if not task["title"] and has_gone(task["area"])]:
            kept = [
                task | {"area": ""} if task in named else task
                for task in tasks
                if task not in named or task["kind"] != "drill"
            ]
            sql = "UPDATE plans SET tasks = ? WHERE user_id = ? AND day = ?"
            db.execute(sql, (json.dumps(kept), user_id, day))
    for user_id, day, stored in db.all("SELECT user_id, day, drills FROM plan_accepted_reviews"):
        drills = json.loads(stored)
        left = {rule: [x for x in areas if not has_gone(x)] for rule, areas in drills.items()}
        if left != drills:
            sql = "UPDATE accepted_reviews SET drills = ? WHERE user_id = ? AND day = ?"
            db.execute(sql, (json.dumps(left), user_id, day))


def _erase_in_syntheses(db: Database) -> None:
    """One that rests on a lesson which has gone is withheld from then on, so it needs no claims."""
    labels = set(map(label_of, db.column("SELECT number FROM lessons")))

    def cites_it(claims: str) -> bool:
        return any(lesson not in labels for _, lesson, _ in json.loads(claims))

    _blank(db, "syntheses", "claims", ("id",), cites_it, "[]")


def _blank(
    db: Database,
    table: str,
    column: str,
    key: Sequence[str],
    test: Callable[[str], bool],
    empty: str,
) -> None:
    rows = db.tuples(f"SELECT {column}, {', '.join(key)} FROM {table}")
    found = [(empty, *row_key) for value, *row_key in rows if test(value)]
    db.many(f"UPDATE {table} SET {column} = ? WHERE {' = ? AND '.join(key)} = ?", found)


def _remove_unused_files(db: Database, gone: _Gone, now: datetime) -> None:
    """Media and card types that nothing names any more."""
    definitions = dict(db.tuples("SELECT id, definition || files FROM note_types"))
    types = gone.note_types & definitions.keys()
    named = gone.media.union(*(media_access.NAME.findall(definitions[each]) for each in types))
    oldest = clock.to_millis(now - _UPLOAD_GRACE)
    unheld = dict(
        db.tuples(
            """SELECT name, added_at FROM media m
               WHERE NOT EXISTS (SELECT 1 FROM media_uses u WHERE u.name = m.name)"""
        )
    )
    unused = set(unheld)
    if unused or types:  # only then is every entry read, while other writers wait
        for (content,) in db.stream(
            "SELECT content FROM collection_entries UNION ALL SELECT content FROM collection_revisions"
        ):
            unused.difference_update(media_access.NAME.findall(content))
            types.difference_update(_TYPE_ID.findall(content))
    for each in definitions.keys() - types:
        unused.difference_update(media_access.NAME.findall(definitions[each]))
    going = {name for name in unused if name in named or unheld[name] < oldest}
    origins = db.all("SELECT name, original FROM photo_origins")
    going.update([name for name, original in origins if original in going and name in unused])
    db.many("DELETE FROM note_types WHERE id = ?", [(each,) for each in types])
    db.many("DELETE FROM media WHERE name = ?", [(name,) for name in going])
    for table in ("photo_texts", "photo_origins"):
        db.execute(f"DELETE FROM {table} WHERE name NOT IN (SELECT name FROM media)")
