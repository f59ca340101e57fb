"""What is due today, book by book."""

from dataclasses import dataclass

from hardway.accounts import Session
from hardway.collection import search
from hardway.collection.books import Book, Kind
from hardway.study.due import Counts, Workload
from hardway.study.mistakes.library import Filter, Status
from hardway.study.stats import Stats, stats


@dataclass(frozen=True)
class Overview:
    stats: Stats
    mistakes_due: int
    cards_due: int
    mistakes_mastered: int
    books: list[tuple[Book, Counts]]  # the outermost books with something due, mistakes first


def overview(session: Session) -> Overview:
    workload = Workload(session)
    counted = [(book, workload.counts([book.id])) for book in workload.library.children(None)]
    return Overview(
        stats(session),
        workload.counts(kind=Kind.MISTAKE).due,
        workload.counts(kind=Kind.CARD).due,
        search.count(session, Filter(status=Status.MASTERED).selection(session)),
        sorted(
            ((book, counts) for book, counts in counted if counts.due),
            key=lambda pair: pair[0].kind is not Kind.MISTAKE,
        ),
    )
