"""What people do with sources: add, list, read, rename and delete them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.base import clock
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import store as entries
from hardway.collection import text
from hardway.collection.books import Kind, Library
from hardway.lessons import trash
from hardway.lessons.lesson import Lesson
from hardway.lessons.sources import sections, store
from hardway.lessons.sources.passage import Document, Shape
from hardway.lessons.sources.sections import Hint
from hardway.lessons.sources.store import Origin, Source
from hardway.storage import marks


@dataclass(frozen=True)
class ListedSource(Source):
    project: str
    passages: int
    lessons: int


@dataclass(frozen=True)
class SourceVersion:
    number: int
    file_name: str
    author: str
    added_at: str
    day: dt.date  # the reader's study day at that instant


@dataclass(frozen=True)
class CitablePassage:
    number: int
    ref: str  # such as 3v1:12
    section: str
    text: str
    cited_by: list[str]  # lessons' labels
    candidate: Hint | None  # set if it looks like a lesson


@dataclass(frozen=True)
class SourceText(Source):
    """One version of a source, which `version` names."""

    project: str
    versions: list[SourceVersion]
    passages: list[CitablePassage]

    @property
    def latest(self) -> int:
        return self.versions[-1].number

    @property
    def candidates(self) -> list[CitablePassage]:
        return [passage for passage in self.passages if passage.candidate]

    def by_number(self) -> dict[int, CitablePassage]:
        return {passage.number: passage for passage in self.passages}


@dataclass(frozen=True)
class AddedSource(SourceText):
    new: bool  # false if the same text was there already


def add(session: Session, project: str, document: Document) -> AddedSource:
    """Add a document, unless the project has one with the same title and passages."""
    document = store.checked(document)
    with session.write(Phrase("Add a source"), document.title):
        book = Library(session).at(project.strip() or store.NO_PROJECT, Kind.LESSON)
        namesakes = session.db.all(
            """SELECT * FROM sources
               WHERE book_id = ? AND origin = ? AND title = ? AND trashed_at IS NULL""",
            (book and book.id, Origin.DOCUMENT, document.title),
        )
        same = [
            source
            for source in map(store.source_of, namesakes)
            if [passage.block for passage in store.passages(session, source)] == document.blocks
        ]
        source = same[0] if same else store.add(session, project, document)
    return AddedSource(**vars(read(session, source.id)), new=not same)


def update(
    session: Session, source_id: int, document: Document, after: int | None = None
) -> AddedSource:
    """Add the next version, as `store.add_version` does."""
    with session.write(Phrase("Add a version of a source")):
        before = store.get(session, source_id)
        is_new = store.add_version(session, source_id, document, after) != before
    return AddedSource(**vars(read(session, source_id)), new=is_new)


def listed(
    session: Session, book_ids: Sequence[int] = (), limit: int = 1000, offset: int = 0
) -> list[ListedSource]:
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
        ListedSource(
            **vars(store.source_of(row)),
            project=library[row["book_id"]].path,
            passages=row["passages"],
            lessons=row["lessons"],
        )
        for row in rows
    ]


def count(session: Session, book_ids: Sequence[int] = ()) -> int:
    where, params = _documents(Library(session), book_ids)
    return int(session.db.value(f"SELECT count(*) FROM sources WHERE {where}", params))


def read(session: Session, source_id: int, version: int | None = None) -> SourceText:
    source, library = store.get(session, source_id), Library(session)
    passages = store.passages(session, source, version)
    source = replace(source, version=version or source.version)
    hints = sections.candidates(passages) if source.origin is Origin.DOCUMENT else {}
    cited_by = defaultdict(list)
    citing = session.db.column(
        "SELECT DISTINCT entry_id FROM citations WHERE source_id = ? ORDER BY entry_id",
        (source.id,),
    )
    for lesson in (Lesson.of(e.content) for e in entries.load(session, citing) if not e.trashed):
        for number in {c.passage for c in lesson.citations if c.source == source.id}:
            cited_by[number].append(lesson.label)
    return SourceText(
        **vars(source),
        project=library[source.book_id].path if source.book_id in library else "",
        versions=_versions(session, source),
        passages=[
            CitablePassage(
                p.number,
                f"{source.id}v{source.version}:{p.number}",
                p.section,
                p.text,
                cited_by[p.number],
                hints.get(p.number),
            )
            for p in passages
            if p.shape is not Shape.HEADING
        ],
    )


def rename(session: Session, source_id: int, title: str) -> SourceText:
    with session.write(Phrase("Rename a source"), title) as operation:
        source = store.get(session, source_id)
        access.require(session, source.book_id, Role.EDITOR)
        if not (title := text.label(title)):
            raise HardwayError("A source needs a title.")
        operation.update("sources", [{"id": source_id, "title": title}])
        store.name_in_log(operation, replace(source, title=f"{source.title} → {title}"))
    return read(session, source_id)


def remove(session: Session, source_id: int) -> trash.Removal:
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
    return trash.Removal(deleted=1)


def _documents(library: Library, book_ids: Sequence[int]) -> tuple[str, list[object]]:
    books = [book.id for book in library.scope(book_ids, Kind.LESSON)]
    where = f"book_id IN ({marks(books)}) AND origin = ? AND trashed_at IS NULL"
    return where, [*books, Origin.DOCUMENT]


def _versions(session: Session, source: Source) -> list[SourceVersion]:
    found = []
    for number, file_name, author, millis in session.db.all(
        """SELECT version, file_name, u.name, added_at
           FROM source_versions v JOIN accounts_users u ON u.id = v.author_id
           WHERE source_id = ? ORDER BY version""",
        (source.id,),
    ):
        at = clock.from_millis(millis)
        found.append(SourceVersion(number, file_name, author, at.isoformat(), session.day_of(at)))
    return found
