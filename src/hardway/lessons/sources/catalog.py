"""The sources of a register: listing them, reading one, and removing those that nothing cites."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import store as entries
from hardway.collection import text
from hardway.collection.books import Kind, Library
from hardway.lessons import trash
from hardway.lessons.lesson import Lesson
from hardway.lessons.sources import sections, store
from hardway.lessons.sources.passage import Document, Passage, Shape
from hardway.lessons.sources.sections import Hint
from hardway.lessons.sources.store import Origin, Source, Version
from hardway.storage import Database, marks


@dataclass(frozen=True)
class Listed:
    source: Source
    project: str
    passages: int
    lessons: int

    def as_json(self) -> dict[str, Any]:
        counts = {"passages": self.passages, "lessons": self.lessons}
        return _json(self.source, self.project) | counts


@dataclass(frozen=True)
class Reading:
    """One version of a source, with what the reader marks in its margin."""

    source: Source
    project: str
    version: int
    versions: Sequence[Version]
    passages: Sequence[Passage]
    cited_by: Mapping[int, Sequence[str]]  # labels, by passage number
    candidates: Mapping[int, Hint]

    def as_json(self) -> dict[str, Any]:
        return _json(self.source, self.project) | {
            "version": self.version,
            "versions": [version.as_json() for version in self.versions],
            "passages": [
                {
                    "number": passage.number,
                    "ref": f"{self.source.id}v{self.version}:{passage.number}",
                    "section": passage.section,
                    "text": passage.text,
                    "cited_by": self.cited_by.get(passage.number, []),
                    "candidate": self.candidates.get(passage.number),
                }
                for passage in self.passages
                if passage.shape is not Shape.HEADING
            ],
        }


class Added(NamedTuple):
    source: Source
    is_new: bool


def add_once(session: Session, project: str, document: Document) -> Added:
    """Add a document, unless the project has one with the same title and passages."""
    document = store.checked(document)
    with session.write(Phrase("Add a source"), document.title):
        book = Library(session).at(project.strip() or store.NO_PROJECT, Kind.LESSON)
        namesakes = session.db.all(
            """SELECT * FROM sources
               WHERE book_id = ? AND origin = ? AND title = ? AND trashed_at IS NULL""",
            (book and book.id, Origin.DOCUMENT, document.title),
        )
        for source in map(store.source_of, namesakes):
            if [passage.block for passage in store.passages(session, source)] == document.blocks:
                return Added(source, is_new=False)
        return Added(store.add(session, project, document), is_new=True)


def listed(
    session: Session, book_ids: Sequence[int] = (), limit: int = 1000, offset: int = 0
) -> list[Listed]:
    """Documents, the latest first. A row or a correction is reached through its lesson."""
    library = Library(session)
    where, params = _documents(library, book_ids)
    rows = session.db.all(
        f"""SELECT s.*,
                (SELECT count(*) FROM passages p
                 WHERE p.source_id = s.id AND p.version = s.version AND p.number > 0) AS passages,
                (SELECT count(DISTINCT c.entry_id) FROM citations c JOIN collection_entries e ON e.id = c.entry_id
                 WHERE c.source_id = s.id AND e.trashed_at IS NULL) AS lessons
            FROM sources s WHERE {where} ORDER BY s.id DESC LIMIT {limit:d} OFFSET {offset:d}""",
        params,
    )
    return [
        Listed(store.source_of(row), library[row["book_id"]].path, row["passages"], row["lessons"])
        for row in rows
    ]


def count(session: Session, book_ids: Sequence[int] = ()) -> int:
    where, params = _documents(Library(session), book_ids)
    return int(session.db.value(f"SELECT count(*) FROM sources WHERE {where}", params))


def read(session: Session, source_id: int, version: int | None = None) -> Reading:
    source, library = store.get(session, source_id), Library(session)
    passages = store.passages(session, source, version)
    cited_by = defaultdict(list)
    citing = session.db.column(
        "SELECT DISTINCT entry_id FROM citations WHERE source_id = ? ORDER BY entry_id",
        (source.id,),
    )
    for lesson in (Lesson.of(e.content) for e in entries.load(session, citing) if not e.trashed):
        for number in {c.passage for c in lesson.citations if c.source == source.id}:
            cited_by[number].append(lesson.label)
    return Reading(
        source,
        library[source.book_id].path if source.book_id in library else "",
        version or source.version,
        store.versions(session, source),
        passages,
        dict(cited_by),
        sections.candidates(passages) if source.origin is Origin.DOCUMENT else {},
    )


def rename(session: Session, source_id: int, title: str) -> None:
    with session.write(Phrase("Rename a source"), title) as operation:
        source = store.get(session, source_id)
        access.require(session, source.book_id, Role.EDITOR)
        if not (title := text.label(title)):
            raise HardwayError("A source needs a title.")
        operation.update("sources", [{"id": source_id, "title": title}])
        store.name_in_log(operation, replace(source, title=f"{source.title} → {title}"))


def remove(session: Session, source_id: int) -> None:
    with session.write(Phrase("Delete a source")) as operation:
        source = store.get(session, source_id)
        access.require(session, source.book_id, Role.EDITOR)
        if session.db.value("SELECT 1 FROM citations WHERE source_id = ? LIMIT 1", (source.id,)):
            raise HardwayError(
                "“{title}” stays while any version of a lesson cites it, even one in the trash.",
                title=source.title,
            )
        trash.put(operation, "sources", source.id)
        store.name_in_log(operation, source)


def forget(db: Database, source_ids: Sequence[int]) -> None:
    """Remove deleted sources for good. An undo may have brought back a lesson that cites one."""
    db.many(
        """DELETE FROM sources
           WHERE id = ? AND NOT EXISTS (SELECT 1 FROM citations WHERE source_id = sources.id)""",
        [(source_id,) for source_id in source_ids],
    )


def release(db: Database, book_ids: Sequence[int]) -> None:
    """Clear up after lessons were removed for good, and before these books are.

    A source that is still cited moves in with a lesson that cites it. If that would show it to
    new people, only its cited passages go along.
    """
    leaving = f"book_id IN ({marks(book_ids)})"
    citing = "FROM citations c JOIN collection_entries e ON e.id = c.entry_id WHERE c.source_id = sources.id"
    db.execute(
        f"DELETE FROM sources WHERE ({leaving} OR origin <> ?) AND NOT EXISTS (SELECT 1 {citing})",
        (*book_ids, Origin.DOCUMENT),
    )
    db.execute(
        f"""DELETE FROM passages WHERE source_id IN (
                SELECT id FROM sources WHERE {leaving} AND EXISTS (
                    SELECT user_id FROM accounts_members WHERE book_id = (SELECT min(e.book_id) {citing})
                    EXCEPT SELECT user_id FROM accounts_members WHERE book_id = sources.book_id))
            AND number NOT IN (SELECT number FROM citations WHERE source_id = passages.source_id)""",
        book_ids,
    )
    db.execute(
        f"UPDATE sources SET book_id = (SELECT min(e.book_id) {citing}) WHERE {leaving}", book_ids
    )


def _documents(library: Library, book_ids: Sequence[int]) -> tuple[str, list[object]]:
    books = [book.id for book in library.scope(book_ids, Kind.LESSON)]
    where = f"book_id IN ({marks(books)}) AND origin = ? AND trashed_at IS NULL"
    return where, [*books, Origin.DOCUMENT]


def _json(source: Source, project: str) -> dict[str, Any]:
    described = {"id": source.id, "title": source.title, "project": project}
    return described | {"origin": source.origin, "version": source.version}
