"""Choosing entries by words, book, tag and facet, without loading the rest.

A `Selection` is how every list, count, bulk change, deletion and export chooses. It finds each
entry with the cards that lie in the chosen books, and those are the cards to show or change.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from hardway.accounts import Session
from hardway.base.errors import NotFoundError
from hardway.collection import cards, index, store, text
from hardway.collection.books import Book, Kind, Library
from hardway.collection.entry import Entry

NEWEST_FIRST = "e.id DESC"
OLDEST_FIRST = "e.id"


class Clause(NamedTuple):
    """A condition on `entries e`."""

    sql: str
    params: Sequence[Any] = ()


@dataclass(frozen=True)
class Selection:
    """Entries outside the trash that meet every condition given."""

    words: str = ""
    kind: Kind | None = None
    book_ids: tuple[int, ...] = ()  # with the books inside them; none: every book
    tags: tuple[str, ...] = ()
    facets: Mapping[str, str] = field(default_factory=dict)  # an empty value: not set
    ids: tuple[int, ...] | None = None
    clauses: tuple[Clause, ...] = ()  # a feature's own conditions
    only_cards: frozenset[int] = frozenset()  # these are chosen without their siblings

    def where(self, sql: str, *params: Any) -> Self:
        return replace(self, clauses=(*self.clauses, Clause(sql, params)))

    def named(self, names: Iterable[str]) -> Self:
        """An entry's id stands for all its cards, and a card's for that card alone."""
        wanted = [cards.parse_name(name) for name in names]
        whole = {entry_id for entry_id, ordinal in wanted if ordinal is None}
        alone = (cards.card_id(entry, n or 0) for entry, n in wanted if entry not in whole)
        return replace(self, ids=tuple(dict(wanted)), only_cards=frozenset(alone))


Chosen = Selection | Iterable[int]  # entries' ids choose all their cards that the user can read


def condition(session: Session, selection: Selection) -> Clause:
    """The whole selection as one condition, limited to the books that this user can read."""
    books = Library(session).scope(selection.book_ids, selection.kind)
    words = selection.words.strip()
    labels = [*((index.TAG, tag) for tag in selection.tags), *selection.facets.items()]
    has_list = words or selection.ids is not None or any(value for _, value in labels)
    clauses = [_in_books(session, books, bool(has_list))]
    if words:
        clauses.append(_with_words(session, words))
    if selection.ids is not None:
        ids = ", ".join(str(int(entry_id)) for entry_id in selection.ids)
        clauses.append(Clause(f"e.id IN ({ids or 'NULL'})"))
    clauses += [_with_label(books, name, value) for name, value in labels]
    clauses += selection.clauses
    return Clause(
        " AND ".join(f"({clause.sql})" for clause in clauses),
        [param for clause in clauses for param in clause.params],
    )


def ids(
    session: Session,
    selection: Selection,
    *,
    order: str = NEWEST_FIRST,
    limit: int | None = None,
    offset: int = 0,
) -> list[int]:
    where, params = condition(session, selection)
    paging = "" if limit is None else f"LIMIT {limit:d} OFFSET {offset:d}"
    return session.db.column(
        f"SELECT e.id FROM entries e WHERE {where} ORDER BY {order} {paging}", params
    )


def find(
    session: Session,
    selection: Selection,
    *,
    order: str = NEWEST_FIRST,
    limit: int | None = None,
    offset: int = 0,
) -> Iterator[Entry]:
    """The entries themselves, read a batch at a time; it is safe to write meanwhile."""
    found = ids(session, selection, order=order, limit=limit, offset=offset)
    entries = store.load(session, found, selection.book_ids)
    return _with_only(entries, selection.only_cards) if selection.only_cards else entries


def chosen(session: Session, choice: Chosen) -> Iterator[Entry]:
    """What a change to many applies to."""
    if isinstance(choice, Selection):
        return find(session, choice, order=OLDEST_FIRST)
    return (entry for entry in store.load(session, dict.fromkeys(choice)) if not entry.trashed)


def existing(session: Session, selection: Selection) -> Selection:
    """The selection, after refusing any entry or card that it names and the user does not have."""
    entries = [store.get(session, entry_id, selection.kind) for entry_id in selection.ids or ()]
    if missing := selection.only_cards.difference(*(entry.cards for entry in entries)):
        raise NotFoundError("No card has the id {id}.", id=cards.card_name(min(missing)))
    return selection


def count(session: Session, selection: Selection) -> int:
    where, params = condition(session, selection)
    return int(session.db.value(f"SELECT count(*) FROM entries e WHERE {where}", params))


def label_counts(
    session: Session, selection: Selection, name: str, limit: int = 200
) -> dict[str, int]:
    """The values of a facet, or of `index.TAG`, among the selected entries, commonest first."""
    books = Library(session).scope(selection.book_ids, selection.kind)
    is_whole = selection == Selection(kind=selection.kind, book_ids=selection.book_ids)
    if is_whole and not _may_split_notes(session, books):
        # Counting book by book first follows the index, and so sorts a few rows and not them all.
        where, params = Clause(f"book_id IN ({_listed(books)})")
        group = "book_id, name, folded"
    else:
        where, params = condition(session, selection)
        where, group = f"entry_id IN (SELECT e.id FROM entries e WHERE {where})", "folded"
    rows = session.db.all(
        f"""SELECT min(value), sum(entries)
            FROM (SELECT folded, min(value) AS value, count(*) AS entries FROM labels
                  WHERE {where} AND name = ? GROUP BY {group}) AS counted
            GROUP BY folded ORDER BY sum(entries) DESC, folded LIMIT {limit:d}""",
        [*params, name],
    )
    return {value: total for value, total in rows}


def facet_sql(name: str) -> str:
    """An expression for the folded value of one of our own facets on `entries e`, or NULL."""
    return f"(SELECT folded FROM labels WHERE entry_id = e.id AND name = '{name}')"


def _may_split_notes(session: Session, books: list[Book]) -> bool:
    """With no deck among the books, or every deck there is, an entry's own book says if it is in."""
    decks = sum(book.kind is Kind.CARD for book in books)
    return 0 < decks < int(session.db.value("SELECT count(*) FROM books WHERE kind = 'card'"))


def _in_books(session: Session, books: list[Book], has_list: bool) -> Clause:
    """With a short list to start from, the planner is kept from walking whole books instead."""
    column = "e.book_id + 0" if has_list else "e.book_id"
    if not _may_split_notes(session, books):
        return Clause(f"{column} IN ({_listed(books)}) AND e.trashed_at IS NULL")
    decks = [book for book in books if book.kind is Kind.CARD]
    others = _listed(book for book in books if book.kind is not Kind.CARD)
    at_home = f"{column} IN ({others}) AND e.trashed_at IS NULL"
    if has_list:
        its_cards = cards.of_entry_sql(deck.id for deck in decks)
        return Clause(f"{at_home} OR EXISTS (SELECT 1 FROM cards c WHERE {its_cards})")
    return Clause(
        f"""e.id IN (SELECT id / {cards.PER_ENTRY} FROM cards
                     WHERE book_id IN ({_listed(decks)}) AND live = 1
                     UNION ALL SELECT e.id FROM entries e WHERE {at_home})"""
    )


def _listed(books: Iterable[Book]) -> str:
    return ", ".join(str(book.id) for book in books) or "NULL"


def _with_only(entries: Iterable[Entry], only: frozenset[int]) -> Iterator[Entry]:
    narrowed = set(map(cards.entry_of, only))
    for entry in entries:
        if entry.id not in narrowed:
            yield entry
        elif kept := {card: book for card, book in entry.cards.items() if card in only}:
            yield replace(entry, book_id=next(iter(kept.values())), cards=kept)


def _with_words(session: Session, words: str) -> Clause:
    if found := index.matching_ids(session.db, words):
        return Clause(f"e.id IN ({found[0]})", [found[1]])
    return Clause("1 = 0")


def _with_label(books: list[Book], name: str, value: str) -> Clause:
    if not value:
        return Clause(
            "NOT EXISTS (SELECT 1 FROM labels WHERE entry_id = e.id AND name = ?)", [name]
        )
    # Labels are kept under the entry's own book, which for a flashcard may be any deck.
    has_deck = any(book.kind is Kind.CARD for book in books)
    homes = "SELECT id FROM books" if has_deck else _listed(books)
    return Clause(
        f"""e.id IN (SELECT entry_id FROM labels
                     WHERE book_id IN ({homes}) AND name = ? AND folded = ?)""",
        [name, text.fold(value)],
    )
