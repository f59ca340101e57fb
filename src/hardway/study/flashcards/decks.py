"""Decks at a glance: a tile for each deck."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date

from hardway.accounts import Session
from hardway.base.errors import NotFoundError
from hardway.collection import search
from hardway.collection.books import SEPARATOR, Book, Kind, Library
from hardway.collection.entry import Entry
from hardway.collection.note_types import BASIC, NoteType
from hardway.collection.search import Selection
from hardway.study.due import Counts
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.progress.forecast import Forecast

DAYS = 7

_JOINER = "\u200d"
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
# Skin tones, and the tags that spell out a regional flag.
_EMOJI_MODIFIER = re.compile("[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")


@dataclass(frozen=True)
class Tile:
    """Its figures cover the decks inside it."""

    deck: Book
    counts: Counts
    week: dict[date, int]  # cards due on each day from today
    inside: "list[Tile]"  # at any depth, parents first

    @property
    def initials(self) -> str:
        return initials(self.deck.name)

    @property
    def parent_path(self) -> str:
        return self.deck.path.rpartition(SEPARATOR)[0]


def get(session: Session, deck_id: int) -> Book:
    book = Library(session)[deck_id]
    if book.kind is not Kind.CARD:
        raise NotFoundError("{name} holds another kind of entry.", name=book.path)
    return book


def latest_type(session: Session, deck: Book) -> NoteType:
    latest = next(search.find(session, Selection(book_ids=(deck.id,)), limit=1), None)
    return Flashcard.of(session, latest.content).type if latest else BASIC


def has_cards_elsewhere(session: Session, entry: Entry) -> bool:
    return len(entry.cards) < len(Flashcard.of(session, entry.content).ordinals())


def tiles(session: Session, root: Book | None = None) -> list[Tile]:
    """One for `root`, or for each outermost deck. The number of queries is fixed."""
    forecast = Forecast(session, DAYS, [root.id] if root else (), Kind.CARD)
    workload = forecast.workload

    def tile(deck: Book) -> Tile:
        week = dict(zip(forecast.days, forecast.counts([deck.id]), strict=True))
        children = map(tile, workload.library.children(deck))
        inside = [each for child in children for each in (child, *child.inside)]
        return Tile(deck, workload.counts([deck.id]), week, inside)

    roots = [root] if root else workload.library.children(None)
    return [tile(book) for book in roots if book.kind is Kind.CARD]


def initials(name: str) -> str:
    """Two narrow letters, or one wide character or emoji."""
    words = [letters for word in re.split(r"[\s_/-]+", name) if (letters := _letters(word))]
    if not words:
        return name[:1]
    first = words[0][0]
    second = (words[1] if len(words) > 1 else words[0][1:])[:1]
    pair = [first, *second]
    return "".join(letter.title() for letter in ([first] if any(map(_is_wide, pair)) else pair))


def _letters(word: str) -> list[str]:
    """Letters, digits and emoji, each with its marks. Punctuation is passed over."""
    found: list[str] = []
    for char in word:
        if found and _continues(found[-1], char):
            found[-1] += char
        elif char.isalnum() or unicodedata.category(char) == "So":
            found.append(char)
    return found


def _continues(letter: str, char: str) -> bool:
    return (
        unicodedata.category(char).startswith("M")
        or _JOINER in (letter[-1], char)
        or bool(_EMOJI_MODIFIER.match(char) or _FLAG.fullmatch(letter + char))
    )


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter[0]) in "WF" or not letter[0].isalnum()
