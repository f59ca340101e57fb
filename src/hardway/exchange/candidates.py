"""The stored entries that an import's rows may stand for, as they were when it began."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.base import clock
from hardway.collection import store, text
from hardway.collection.books import Kind, Library
from hardway.collection.entry import Content, Entry
from hardway.exchange.job import Job
from hardway.storage import batches, marks

_EXPORTED = re.compile(r"hardway-([0-9]{1,15})-[0-9a-f]+")


class Candidate(NamedTuple):
    entry: Entry  # `trashed` also when its book is
    versions: list[Content]  # all that it has said, oldest first
    made: int  # in milliseconds

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def exported_id(self) -> str:
        """For an entry with no global id. The hash tells it from another store's of that number."""
        first_words = self.versions[0].fields.values()
        return f"hardway-{self.id}-{text.fingerprint(str(self.made), *first_words)}"

    @property
    def anki_guid(self) -> str:
        """Of a note that began here. Anki has it from earlier exports, so its form must stay."""
        return f"hardway-{self.id}-{self.made:x}"


def from_home(session: Session, home: str) -> list[int]:
    """The entries whose external id begins with this home, whoever may read them."""
    return session.db.column(
        "SELECT id FROM collection_entries WHERE external_id > ? AND external_id < ?",
        (f"{home}:", f"{home};"),  # the next character
    )


def trashed_books(session: Session, library: Library) -> set[int]:
    """Those that the user owns, and so may take entries out of."""
    roles = access.roles(session).items()
    return {book_id for book_id, role in roles if role is Role.OWNER and book_id not in library}


def with_pasts(session: Session, entries: Iterable[Entry]) -> Iterator[Candidate]:
    for batch in batches(entries):
        revised = [entry.id for entry in batch if entry.revision > 1]
        pasts, firsts = defaultdict(list), dict[int, int]()
        for entry_id, at, content in session.db.all(
            f"""SELECT entry_id, revised_at, content FROM collection_revisions
                WHERE entry_id IN ({marks(revised)}) ORDER BY entry_id, revision""",
            revised,
        ):
            pasts[entry_id].append(Content.loads(content))
            firsts.setdefault(entry_id, at)
        for entry in batch:
            made = firsts.get(entry.id) or clock.to_millis(entry.revised_at)
            yield Candidate(entry, [*pasts.get(entry.id, ()), entry.content], made)


def out_of_reach(job: Job, guids: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Those of these ids whose entry the user may not change, each with that entry's number."""
    session, wanted = job.stored, set(guids)
    for batch in batches(_named_by(session, guids)):
        rows = session.db.all(
            f"SELECT * FROM collection_entries WHERE id IN ({marks(batch)})", batch
        )
        others = (Entry.from_row(row) for row in rows if not job.library.can_edit(row["book_id"]))
        for each in with_pasts(session, others):
            for guid in wanted & {each.anki_guid, each.entry.external_id or ""}:
                yield guid, each.id


def _named_by(session: Session, guids: Sequence[str]) -> list[int]:
    """The entries that these ids may be of, whoever may read them."""
    ids = [int(match[1]) for guid in guids if (match := _EXPORTED.fullmatch(guid))]
    for batch in batches(guids):
        ids += session.db.column(
            f"SELECT id FROM collection_entries WHERE external_id IN ({marks(batch)}) AND kind = 'card'",
            batch,
        )
    return ids


class Candidates:
    """It finds only what the user may change, and nothing that was added after it was made."""

    def __init__(self, job: Job) -> None:
        self._session = session = job.stored
        self._library = Library(session)
        self._newest: int = session.db.value("SELECT coalesce(max(id), 0) FROM collection_entries")
        self._trashed_books = trashed_books(session, self._library)
        self.taken: set[int] = set()  # those that a row stands for

    def in_book(self, path: str, kind: Kind, home: str) -> list[int]:
        """Those that are in the book, and those whose external id says that they began there."""
        book = self._library.at(path, kind)
        return self._session.db.column(
            """SELECT id FROM collection_entries WHERE book_id = :book
               UNION SELECT entry_id FROM collection_cards WHERE book_id = :book AND live = 1""",
            {"book": book.id if book else 0},
        ) + from_home(self._session, home)

    def by_guid(self, guids: Sequence[str]) -> dict[str, list[Candidate]]:
        """Entries that were exported under these ids, then those that were imported with them."""
        found, wanted = defaultdict[str, list[Candidate]](list), set(guids)
        for each in self.load(_named_by(self._session, guids)):
            own = {each.anki_guid, each.exported_id}
            for guid in own & wanted:
                found[guid].insert(0, each)
            if each.entry.external_id in wanted:
                found[str(each.entry.external_id)].append(each)
        return dict(found)

    def load(self, entry_ids: Iterable[int]) -> Iterator[Candidate]:
        ids = sorted({entry_id for entry_id in entry_ids if entry_id <= self._newest})
        return with_pasts(self._session, self._entries(ids) if ids else ())

    def _entries(self, ids: list[int]) -> Iterator[Entry]:
        unseen = set(ids)
        for entry in store.load(self._session, ids):
            unseen.remove(entry.id)
            if self._library.can_edit(entry.book_id):
                yield entry
        for batch in batches(sorted(unseen) if self._trashed_books else ()):
            rows = self._session.db.all(
                f"SELECT * FROM collection_entries WHERE id IN ({marks(batch)})", batch
            )
            hidden = (row for row in rows if row["book_id"] in self._trashed_books)
            yield from (replace(Entry.from_row(row), trashed=True) for row in hidden)
