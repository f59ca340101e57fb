"""Adding sources and their versions, and reading them back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from hardway.accounts import Session, access, audit
from hardway.accounts.access import Role
from hardway.base.errors import ConflictError, HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.base.limits import LARGEST_ID
from hardway.collection import books, text
from hardway.collection.books import Kind, Library
from hardway.lessons.sources.passage import Document, Passage, Shape, numbered
from hardway.storage import Operation, Row, marks

NO_PROJECT = "General"


class Origin(StrEnum):
    DOCUMENT = "document"
    ROW = "row"  # of an imported register
    CORRECTION = "correction"  # from an agent's shelf


@dataclass(frozen=True)
class Source:
    id: int
    book_id: int
    origin: Origin
    title: str
    version: int


def add(
    session: Session, project: str, document: Document, origin: Origin = Origin.DOCUMENT
) -> Source:
    document = checked(document)
    with session.write(Phrase("Add a source"), document.title):
        book = books.ensure(session, project.strip() or NO_PROJECT, Kind.LESSON)
        return add_all(session, book.id, [document], origin)[0]


def add_all(
    session: Session, book_id: int, documents: Sequence[Document], origin: Origin
) -> list[Source]:
    """Store a batch. In each, the passages other than headings are numbered from 1."""
    with session.write(Phrase("Add a source")) as operation:
        access.require(session, book_id, Role.EDITOR)
        ids = operation.new_ids("sources", len(documents))
        added = [
            (Source(source_id, book_id, origin, document.title, version=1), document)
            for source_id, document in zip(ids, map(checked, documents), strict=True)
        ]
        operation.insert("sources", (vars(source) for source, _ in added))
        _insert_versions(
            operation, [(source, doc.file_name, numbered(doc.blocks)) for source, doc in added]
        )
        for source, _ in added:
            name_in_log(operation, source)
        return [source for source, _ in added]


def add_version(
    session: Session, source_id: int, document: Document, after: int | None = None
) -> Source:
    """Make the document the source's next version, unless it says the same as the current one.

    `after` is the version that the person saw. The source keeps its title.
    """
    with session.write(Phrase("Add a version of a source")) as operation:
        source = get(session, source_id)
        access.require(session, source.book_id, Role.EDITOR)
        if after not in (None, source.version):
            raise ConflictError("This source has a newer version; read that one first.")
        earlier, blocks = passages(session, source), checked(document).blocks
        if [passage.block for passage in earlier] == blocks:
            return source
        last = session.db.value(
            "SELECT max(number) FROM passages WHERE source_id = ?", (source.id,)
        )
        source = replace(source, version=source.version + 1)
        operation.update("sources", [vars(source)])
        name_in_log(operation, source)
        _insert_versions(
            operation, [(source, document.file_name, numbered(blocks, earlier, last + 1))]
        )
        return source


def get(session: Session, source_id: int) -> Source:
    """A source in a book that this user can read, or one in the trash that a lesson still cites.

    To anyone else, a lesson shows the passages that it cites and no more.
    """
    library = Library(session)
    row = session.db.one("SELECT * FROM sources WHERE id = ?", (min(abs(source_id), LARGEST_ID),))
    is_member = row and row["trashed_at"] is None and row["book_id"] in access.roles(session)
    if row and is_member and (row["book_id"] in library or _cited_in(session, source_id, library)):
        return source_of(row)
    raise NotFoundError("No source has the id {id}.", id=source_id)


def name_in_log(operation: Operation, source: Source) -> None:
    audit.name(operation, source.book_id, "sources", source.id, lambda: source.title)


def source_of(row: Row) -> Source:
    return Source(row["id"], row["book_id"], Origin(row["origin"]), row["title"], row["version"])


def passages(session: Session, source: Source, version: int | None = None) -> list[Passage]:
    """One version in reading order, headings included; by default the current one."""
    if version is not None and not 1 <= version <= source.version:
        raise NotFoundError("Source {id} has no version {version}.", id=source.id, version=version)
    rows = session.db.all(
        """SELECT number, text, shape, depth, section FROM passages
           WHERE source_id = ? AND version = ? ORDER BY place""",
        (source.id, version or source.version),
    )
    return [Passage(n, words, Shape(shape), *rest) for n, words, shape, *rest in rows]


def checked(document: Document) -> Document:
    """The document as it would be stored. Without a title, its first words serve."""
    blocks = [replace(b, text=words) for b in document.blocks if (words := text.tidy(b.text))]
    if all(block.shape is Shape.HEADING for block in blocks):
        raise HardwayError("A source needs some text to cite, and this one has none.")
    title = text.tidy(document.title) or text.first_line(blocks[0].text)
    return replace(document, title=text.first_line(title, text.MAX_LABEL_CHARS), blocks=blocks)


def _cited_in(session: Session, source_id: int, library: Library) -> bool:
    readable = [book.id for book in library.of_kind(Kind.LESSON)]
    return bool(
        session.db.value(
            f"""SELECT 1 FROM citations c JOIN collection_entries e ON e.id = c.entry_id
                WHERE c.source_id = ? AND e.book_id + 0 IN ({marks(readable)}) LIMIT 1""",
            (source_id, *readable),
        )
    )


def _insert_versions(
    operation: Operation, kept: Sequence[tuple[Source, str, Iterable[Passage]]]
) -> None:
    stamp = {"author_id": operation.user_id, "added_at": operation.at}
    operation.insert(
        "source_versions",
        (
            {"source_id": source.id, "version": source.version, "file_name": text.tidy(name)}
            | stamp
            for source, name, _ in kept
        ),
    )
    # Undoing a version takes its passages with it, so they need no journal of their own.
    operation.db.insert(
        "passages",
        [
            {"source_id": source.id, "version": source.version, "place": place} | vars(passage)
            for source, _, pieces in kept
            for place, passage in enumerate(pieces)
        ],
    )
