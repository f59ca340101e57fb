"""What "due" means. Every count, queue and chart of due cards starts from this module.

A card is due when its day has come, or when it is new, as far as the daily limits allow. A book's
limits cover the books inside it, `pace` may move them for a while, and an import may have
`carried` exceptions to them. After a pause, `catch_up` defers some cards. Those that are
`misdated` far ahead are due until an answer dates them again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hardway.accounts import Session
from hardway.collection.books import Book, Kind, Library
from hardway.storage import Row, batches, marks
from hardway.study import catch_up, misdated
from hardway.study.pace import Limits, Paces

# Conditions on `schedules s`.
ACTIVE = "s.live = 1 AND s.suspended = 0"
HAS_COME = f"{ACTIVE} AND s.due <= ?"
BACK_TO_NEW = f"{ACTIVE} AND s.due IS NULL AND s.mastered = 0"

_UNLIMITED = 2**31


@dataclass(frozen=True)
class Counts:
    review: int = 0  # cards whose day has come, within the limits
    new: int = 0  # new cards, within the limits
    unseen: int = 0  # all new cards
    total: int = 0

    @property
    def due(self) -> int:
        return self.review + self.new

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.review + other.review,
            self.new + other.new,
            self.unseen + other.unseen,
            self.total + other.total,
        )


class Workload:
    """Today's work in every book, read in a fixed number of queries."""

    def __init__(self, session: Session, paces: Paces | None = None) -> None:
        """`paces` stand in for those of the accepted review, to try another before accepting it."""
        self.library = Library(session)
        books = [book.id for book in self.library if book.kind is not Kind.LESSON]
        user_id = session.user.id
        self.deferred = catch_up.deferred(session, self.library)
        mine = "s.user_id = ? AND s.book_id = b.id"
        rows = session.db.all(
            f"""SELECT b.id,
                       (SELECT count(*) FROM schedules s
                        WHERE {mine} AND {HAS_COME} {self.deferred.excluded}),
                       (SELECT coalesce(sum(cards), 0) FROM schedule_counts s
                        WHERE {mine} AND (s.learned = 1 OR s.suspended = 1)),
                       (SELECT coalesce(sum(cards), 0) FROM collection_card_counts c WHERE c.book_id = b.id)
                FROM collection_books b WHERE b.id IN ({marks(books)})""",
            (user_id, session.today, user_id, *books),
        )
        self._waiting = {
            book_id: Counts(review, total - met, total - met, total)
            for book_id, review, met, total in rows
        }
        done = session.db.all(
            """SELECT book_id, recall_tests, new_cards FROM daily_totals
               WHERE user_id = ? AND day = ?""",
            (user_id, session.today),
        )
        self._done = {book_id: Counts(review, new) for book_id, review, new in done}
        unseen = {b: n.unseen + self._done.get(b, Counts()).new for b, n in self._waiting.items()}
        self._limits = Limits(session, self.library, unseen, paces)
        self.on_top: dict[int, list[int]] = {}  # by book: cards that are due whatever the limits
        self.buried = {*self._limits.carried.buried, *_buried(session)}  # only new cards matter
        self.misdated = misdated.hidden(session)  # by book; these too are due whatever the limits
        self._make_exceptions(session)

    def _make_exceptions(self, session: Session) -> None:
        """Cards on top of the limits neither wait for room nor use it up. Buried cards wait."""
        carried, decks = self._limits.carried, {b.id for b in self.library.of_kind(Kind.CARD)}
        for card, book_id, _ in schedules_come(session, carried.on_top):
            if book_id in decks and card not in self.deferred.cards:
                self.on_top.setdefault(book_id, []).append(card)
                self._waiting[book_id] += Counts(review=-1)
        answered = "s.touched_day = ?"
        for book_id in _books_of(session, carried.unanswered, answered, session.today):
            if book_id in decks and book_id in self._done:
                self._done[book_id] += Counts(review=-1)
        for book_id in _books_of(session, self.buried, f"s.card_id IS NULL OR {BACK_TO_NEW}"):
            if book_id in self._waiting:
                self._waiting[book_id] += Counts(new=-1)

    def done(self, book: Book) -> Counts:
        """What today's answers have used of this book's limits."""
        inside = self.library.within([book])
        return sum((self._done.get(each.id, Counts()) for each in inside), Counts())

    def counts(self, book_ids: Iterable[int] = (), kind: Kind | None = None) -> Counts:
        """For these books and those inside them, or for all books."""
        return sum(self.shares(book_ids, kind).values(), Counts())

    def shares(self, book_ids: Iterable[int] = (), kind: Kind | None = None) -> dict[int, Counts]:
        """How many of each book's own cards are in the queue for that choice of books."""
        scope = {book.id: book for book in self.library.scope(book_ids, kind)}
        shares: dict[int, Counts] = {}
        for book in scope.values():
            if book.parent_id not in scope and book.id in self._waiting:
                self._share_out(book, _UNLIMITED, _UNLIMITED, shares)
        return shares

    def _share_out(self, book: Book, reviews: int, new: int, shares: dict[int, Counts]) -> Counts:
        shares_room = not self._limits.carried.ignores_review_limit(self.library[book.id])
        book, urgent, done = self._limits.books[book.id], self._limits.urgent, self.done(book)
        new = min(new, max(0, book.new_per_day - done.new))
        if book.reviews_per_day is not None:
            room = max(0, book.reviews_per_day - done.review)
            reviews = min(reviews, room)
            if new and shares_room:  # as in Anki, new cards get the room that the reviews leave
                room += self._limits.new_deducted.get(book.id, 0)
                room -= done.new + self._share_out(book, reviews, 0, {}).review
                new = min(new, max(0, room))
        own = self._waiting[book.id]
        taken = Counts(min(own.review, reviews), min(own.new, new), own.unseen, own.total)
        extra = len(self.on_top.get(book.id, ())) + len(self.misdated.get(book.id, ()))
        shares[book.id] = taken + Counts(review=extra)
        for child in sorted(self.library.children(book), key=lambda each: each.id not in urgent):
            taken += self._share_out(child, reviews - taken.review, new - taken.new, shares)
        return taken


def schedules_come(session: Session, card_ids: Iterable[int]) -> Iterator[Row]:
    """Of these cards, those whose day has come."""
    for batch in batches(card_ids):
        yield from session.db.all(
            f"""SELECT s.card_id, s.book_id, s.touched_day FROM schedules s
                WHERE s.user_id + 0 = ? AND s.card_id IN ({marks(batch)}) AND {HAS_COME}""",
            (session.user.id, *batch, session.today),
        )


def _buried(session: Session) -> list[int]:
    """A burial puts a card's due day off, but a new card has none."""
    return session.db.column(
        "SELECT card_id FROM schedules WHERE user_id = ? AND buried_on >= ?",
        (session.user.id, session.today),
    )


def _books_of(
    session: Session, card_ids: Iterable[int], condition: str, *params: object
) -> Iterator[int]:
    """The book of each of these cards that meets the condition."""
    for batch in batches(card_ids):
        yield from session.db.column(
            f"""SELECT c.book_id FROM collection_cards c
                LEFT JOIN schedules s ON s.card_id = c.id AND s.user_id = ?
                WHERE c.id IN ({marks(batch)}) AND c.live = 1 AND ({condition})""",
            (session.user.id, *batch, *params),
        )
