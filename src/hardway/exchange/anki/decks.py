"""Anki's decks as books. A book that exists already keeps its own settings."""

from contextlib import suppress
from dataclasses import replace
from zlib import crc32

from hardway import markup
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import books, presets
from hardway.collection.books import SEPARATOR, Book, Kind
from hardway.collection.text import MAX_LABEL_CHARS, fold
from hardway.exchange.anki.collection import Collection
from hardway.exchange.anki.setup import NO_LIMIT, Deck
from hardway.exchange.job import Job
from hardway.markup import TextFormat
from hardway.scheduling import Policy, Scheduler, fsrs_parameters

_DEFAULT = Deck("Default")
_MOST_PER_DAY = 99_999
_LONGEST_DESCRIPTION = 20_000  # characters


class Decks:
    """A book is made when its first card comes, so one that the user renamed does not return."""

    def __init__(self, job: Job, collection: Collection) -> None:
        self._job = job
        self._decks = {n: deck for n, deck in collection.setup.decks.items() if not deck.filtered}
        self._by_path = {fold(_path(deck)): deck for deck in self._decks.values()}
        self._scheduler = Scheduler.SM2 if collection.is_scheduled_by_sm2() else Scheduler.FSRS
        self._books: dict[int, Book] = {}
        self._keys: dict[int, int] = {}
        self._has_own_root = bool(job.options.book) and not self._existing("")
        self.made: list[tuple[Book, Deck]] = []
        self._presets: dict[tuple[object, ...], int] = {}
        self._met: set[int] = set()

    def book(self, deck_id: int) -> Book:
        if deck_id not in self._books:
            self._books[deck_id] = self._book(_path(self._decks.get(deck_id, _DEFAULT)))
        return self._books[deck_id]

    def book_for(self, deck_id: int, kind: Kind) -> Book:
        """A mistake goes to Anki in a deck that is named after its subject."""
        if kind is Kind.CARD:
            return self.book(deck_id)
        return self._job.book(self._placed(_path(self._decks.get(deck_id, _DEFAULT))), kind)

    def key(self, deck_id: int) -> int:
        """By its path, since a deck gets a new id in every collection that it passes through."""
        if deck_id not in self._keys:
            path = fold(_path(self._decks.get(deck_id, _DEFAULT)))
            self._keys[deck_id] = crc32(path.encode(errors="replace"))
        return self._keys[deck_id]

    def _book(self, path: str) -> Book:
        if existing := self._existing(path):
            self._compare_limits(existing, self._by_path.get(fold(path), _DEFAULT))
            return existing
        if parent := path.rpartition(SEPARATOR)[0]:
            self._book(parent)
        book = self._job.book(self._placed(path), Kind.CARD)
        if self._has_own_root and not parent:  # its limit must not undercut those of the decks
            root = self._job.book(self._placed(""), Kind.CARD)
            self._set_up(replace(root, new_per_day=_MOST_PER_DAY))
        deck = self._by_path.get(fold(path), _DEFAULT)
        settled = replace(
            book,
            description=markup.plain(deck.description[:_LONGEST_DESCRIPTION], TextFormat.HTML),
            new_per_day=min(max(deck.options.new_per_day, 0), _MOST_PER_DAY),
            reviews_per_day=min(max(deck.options.reviews_per_day, 0), _MOST_PER_DAY),
            policy=self._policy(deck),
        )
        book = self._set_up(settled, deck.options.preset[:MAX_LABEL_CHARS])
        self.made.append((book, deck))
        self._met.add(book.id)
        return book

    def _set_up(self, book: Book, preset: str = "") -> Book:
        """Decks that share a preset in Anki share one here, unless they override its options."""
        session, library = self._job.session, self._job.library
        book = books.set_up(session, book, library, preset)
        if preset:
            options = preset, book.policy, book.new_per_day, book.reviews_per_day
            if (first := self._presets.setdefault(options, book.preset_id)) != book.preset_id:
                presets.point(session, book.id, first)
                library.include(book := replace(book, preset_id=first))
        return book

    def _compare_limits(self, book: Book, deck: Deck) -> None:
        reviews = NO_LIMIT if book.reviews_per_day is None else book.reviews_per_day
        theirs = deck.options.new_per_day, deck.options.reviews_per_day
        if book.id not in self._met and (book.new_per_day, reviews) != theirs:
            kept = Phrase("Decks that keep the daily limits that they have here, not Anki’s: {n}.")
            self._job.report.note(kept, name=book.path)
        self._met.add(book.id)

    def _existing(self, path: str) -> Book | None:
        return self._job.library.at(self._placed(path), Kind.CARD)

    def _placed(self, path: str) -> str:
        return SEPARATOR.join(filter(None, (self._job.options.book, path)))

    def _policy(self, deck: Deck) -> Policy:
        wanted = deck.options.retention
        policy = Policy(self._scheduler, round(min(wanted, 0.99), 4) if wanted >= 0.7 else 0.9)
        if not deck.options.parameters:
            return policy
        with suppress(HardwayError):
            return replace(policy, parameters=fsrs_parameters(deck.options.parameters))
        unfit = Phrase("Decks whose FSRS parameters are out of range, and were left out: {n}.")
        self._job.report.note(unfit, name=deck.path)
        return policy


def _path(deck: Deck) -> str:
    names = (name.strip()[:MAX_LABEL_CHARS] for name in deck.path.split(SEPARATOR))
    return SEPARATOR.join(filter(None, names)) or _DEFAULT.path
