"""What an import would do, for a person who may still change their mind about how."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from hardway.accounts import Session
from hardway.base.errors import HardwayError, StorageError
from hardway.collection.books import Book, Kind, Library
from hardway.exchange import imports
from hardway.exchange.formats import Source
from hardway.exchange.job import Job, Layout, Options, Progress, Report


@dataclass(frozen=True)
class Preview:
    report: Report
    book: str | None  # what `Options.book` must be for the import to do as previewed
    layout: Layout | None = None  # of a table
    problem: HardwayError | None = None  # why it cannot be imported as it is
    deck: str | None = None  # for a file of one deck: where it goes
    taken: Book | None = None  # the deck that has the name already


def source_in_database(path: Path) -> Source:
    source = imports.source_of(path)
    if not source.in_database:
        raise HardwayError(
            "An agent's stores belong to a project; run `hardway import` in that project's folder."
        )
    return source


def preview(
    session: Session,
    path: Path,
    options: Options,
    *,
    merge: bool | None = None,
    progress: Progress = lambda done, total: None,
) -> Preview:
    """`merge` says whether to add to a deck that has the name, or to make "Name (2)".

    Left open, a file goes where it went before, and any other file into a deck of its own.
    """

    def attempt(book: str | None) -> Preview:
        job = Job(session, path, replace(options, book=book, dry_run=True), progress)
        try:
            imports.run(job, source_in_database(path))
        except StorageError:
            raise
        except HardwayError as problem:
            return Preview(Report(), book, job.layout, problem)
        deck = job.own_deck and (book or job.own_deck)
        return Preview(job.report, book, job.layout, deck=deck)

    first = attempt(options.book)
    library = Library(session)
    if not first.deck or not (taken := library.at(first.deck, Kind.CARD)):
        return first
    if merge or (merge is None and _was_imported(first.report)):
        return replace(first, deck=taken.path, taken=taken)
    for copy in _numbered_copies(library, taken) if merge is None else ():
        if _was_imported((again := attempt(copy.path)).report):
            return replace(again, taken=copy)
    return replace(attempt(library.free_path(taken.path, Kind.CARD)), taken=taken)


def _was_imported(report: Report) -> bool:
    """Two unrelated decks may share a few cards, and a file may have gained a few."""
    return report.unchanged + report.updated >= max(report.added, 1)


def _numbered_copies(library: Library, deck: Book) -> Iterator[Book]:
    for number in count(2):
        if not (copy := library.at(f"{deck.path} ({number})", Kind.CARD)):
            return
        yield copy
