"""What an importer is given, and what it reports.

An importer is a module with `recognises(path)` and `run(job)`, named in `formats.py`. It runs
inside one write, so it is all or nothing and has one undo. A preview is the same run on a scratch
store. So an importer looks for entries in `job.stored`, and calls `job.borrow` before it changes one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from hardway.accounts import Session
from hardway.base.charsets import UTF8
from hardway.base.errors import ConflictError, HardwayError, StorageError
from hardway.base.language import Phrase, Translator
from hardway.collection import books, headline, media_access
from hardway.collection.books import Book, Kind, Library
from hardway.collection.entry import Entry
from hardway.exchange.rehearsal import Rehearsal
from hardway.exchange.tables import ColumnMapping, DateOrder, ReadOptions, Row, Table
from hardway.exchange.updates import Change, Update
from hardway.markup import TextFormat

SAMPLES = 3
NAMED = 10  # of the things that a note counts

Progress = Callable[[int, int | None], None]
"""Told how many items are done, and how many there are if that is known."""


@dataclass(frozen=True)
class Options:
    """The user's choices. Whatever is left out is worked out from the file."""

    book: str | None = None  # everything goes here, whatever the file says
    subject: str | None = None  # for mistakes that name none
    kind: str | None = None  # a key of `formats.TABLE_KINDS`
    reading: ReadOptions = field(default_factory=ReadOptions)
    date_order: DateOrder | None = None
    dry_run: bool = False


class Skipped(NamedTuple):
    row: int | str  # a row's number, or a place such as `notes.md:12`
    reason: HardwayError


class Sample(NamedTuple):
    """An entry as the preview shows it."""

    front: str
    back: str
    text_format: TextFormat = TextFormat.MARKDOWN


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    updates: list[Update] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # more keys for the JSON: `repeats`
    notes: Counter[Phrase] = field(default_factory=Counter)
    names: dict[Phrase, list[str]] = field(default_factory=dict)  # by note
    books: dict[int, Book] = field(default_factory=dict)  # where the entries are
    samples: list[Sample] = field(default_factory=list)

    def count(
        self, row: int | str, entry: Entry, changes: list[Change], is_back: bool = False
    ) -> None:
        """Count a row that is an entry of ours. One that is back from the trash counts as added."""
        if is_back:
            self.added += 1
        elif changes:
            self.updated += 1
        else:
            self.unchanged += 1
        if changes:
            self.updates.append(Update(entry.id, row, headline.of_content(entry.content), changes))

    def skip(self, row: int | str, reason: HardwayError) -> None:
        # A traceback would keep each skipped row's frames alive.
        self.skipped.append(Skipped(row, reason.with_traceback(None)))

    def note(self, message: Phrase, count: int = 1, name: str = "") -> None:
        """Tell of something that was not carried over. `{n}` in the message is the total."""
        if count:
            self.notes[message] += count
        if name and len(names := self.names.setdefault(message, [])) <= NAMED:
            names.append(name[:80] if len(names) < NAMED else "…")

    def note_encoding(self, encoding: str | None, file: str = "") -> None:
        if encoding and encoding != UTF8:
            other = Phrase("Not saved as UTF-8. If letters look wrong, choose another encoding.")
            self.note(other, name=f"{encoding}: {file}" if file else encoding)

    def sample(self, front: str, back: str, text_format: TextFormat = TextFormat.MARKDOWN) -> None:
        """Offer an entry for the preview. The first few are kept."""
        if len(self.samples) < SAMPLES:
            self.samples.append(Sample(front, back, text_format))

    def as_json(self, words: Translator | None = None) -> dict[str, Any]:
        words = words or Translator()
        return {
            "added": self.added,
            "updated": self.updated,
            "unchanged": self.unchanged,
            **self.counts,
            "updates": [update.as_json(words) for update in self.updates],
            "skipped": [{"row": row, "reason": words.error(why)} for row, why in self.skipped],
            "notes": [self._told(note, words) for note in self.notes],
            "books": [book.path for book in self.books.values()],
        }

    def _told(self, note: Phrase, words: Translator) -> str:
        told, names = words.gettext(note, n=f"{self.notes[note]:,}"), self.names.get(note)
        return f"{told} ({', '.join(names)})" if names else told


@dataclass
class Layout:
    """How a table was read, as far as reading got. The preview lets the user change it."""

    table: Table | None = None
    kind: str | None = None
    mapping: ColumnMapping | None = None
    first_rows: list[Sequence[str]] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)


@dataclass
class Job:
    session: Session
    path: Path  # under the user's own name for it, even when it was uploaded
    options: Options = field(default_factory=Options)
    progress: Progress = lambda done, total: None
    report: Report = field(default_factory=Report)
    layout: Layout | None = None
    own_deck: str | None = None  # of a file that holds one deck: the name that it has itself
    read_beside: Callable[[str], bytes | None] | None = None  # for a file that came in a zip
    rehearsal: Rehearsal | None = None  # during a preview, when `session` is its scratch store's
    _books: dict[tuple[str, Kind], Book] = field(default_factory=dict)

    @property
    def stored(self) -> Session:
        """The real store, for reading only."""
        return self.rehearsal.real if self.rehearsal else self.session

    def borrow(self, entry_ids: Iterable[int]) -> None:
        """Have these entries of the real store, with their history, in `session`."""
        if self.rehearsal:
            self.rehearsal.borrow(entry_ids)

    def has_media(self, name: str) -> bool:
        if self.rehearsal and media_access.can_open(self.stored, name):
            self.rehearsal.borrow_media(name)
        return media_access.can_open(self.session, name)

    @cached_property
    def library(self) -> Library:
        """Read once, since a file may name thousands of books. `book` keeps it up to date."""
        return Library(self.session)

    def book(self, path: str, kind: Kind) -> Book:
        """The book at this path, made if it is missing, and named in the report."""
        if (path, kind) not in self._books:
            book = books.ensure(self.session, path, kind, library=self.library)
            self._books[path, kind] = book
            self.report.books[book.id] = book
        return self._books[path, kind]

    def deck_name(self, stated: str | None = None) -> str:
        """For a file of one deck: the user's choice, else the name it states, else its own."""
        self.own_deck = stated or self.path.stem
        return self.options.book or self.own_deck

    def skipping(self, row: int | str) -> AbstractContextManager[None]:
        """A refusal inside skips this row alone. Read and check in here, and write after."""
        return _Skipping(self.report, row)

    def rows(self, table: Table) -> Iterator[Row]:
        """A table's sound rows. The others are skipped, and progress is told."""
        total = table.estimate_rows()
        for count, row in enumerate(table):
            if count % 500 == 0:
                self.progress(count, total and max(total, count))
            if row.problem:
                self.report.skip(row.place, row.problem)
            else:
                yield row


@dataclass(slots=True)
class _Skipping:
    """A class, since `contextmanager` would cost more than reading the row."""

    report: Report
    row: int | str

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, HardwayError) or isinstance(error, StorageError | ConflictError):
            return False
        self.report.skip(self.row, error)
        return True


class Importer(Protocol):
    def recognises(self, path: Path) -> bool:
        """Whether this file or folder is of the format. Asked only if its suffix fits."""

    def run(self, job: Job) -> None:
        """Store what is new, and count in `job.report`."""
