"""The order in which today's cards are studied: mistakes, then reviews, then new cards."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain

from hardway.accounts import Session
from hardway.collection import cards
from hardway.collection.books import Kind
from hardway.storage import marks
from hardway.study.due import BACK_TO_NEW, HAS_COME, Workload
from hardway.study.mistakes.priority import STUDY_ORDER


def due_cards(
    session: Session, book_ids: Iterable[int] = (), kind: Kind | None = None
) -> list[int]:
    """The ids of exactly the cards that `Workload.counts` counts."""
    workload = Workload(session)
    shares = workload.shares(book_ids, kind)
    misdated = {book: workload.misdated.get(book, []) for book in shares}
    quotas = {b: n for b, share in shares.items() if (n := share.review - len(misdated[b]))}
    of_mistakes = {b: n for b, n in quotas.items() if workload.library[b].kind is Kind.MISTAKE}
    of_decks = {book: quota for book, quota in quotas.items() if book not in of_mistakes}
    reviews = _reviews(session, of_decks, workload)
    new = [
        card
        for book, share in shares.items()
        for card in new_cards(session, book, share.new, workload.buried)
    ]
    others = [*chain.from_iterable(misdated.values()), *reviews, *new]
    return _mistakes(session, of_mistakes, workload) + siblings_apart(others)


def new_cards(
    session: Session, book_id: int, count: int, buried: Collection[int] = ()
) -> list[int]:
    """A book's next unseen cards by position, which is the entry's id until one is given."""
    if not count:
        return []
    params = session.user.id, book_id, count + len(buried)
    # Each kind is read from its own index, so that no query sorts all of a book's new cards.
    as_added = session.db.all(
        f"""SELECT c.id / {cards.PER_ENTRY}, c.id FROM collection_cards c
            LEFT JOIN schedules s ON s.card_id = c.id AND s.user_id = ?
            WHERE c.book_id = ? AND c.live = 1
              AND (s.card_id IS NULL OR {BACK_TO_NEW} AND s.position IS NULL)
            ORDER BY c.id LIMIT ?""",
        params,
    )
    placed = session.db.all(
        f"""SELECT s.position, s.card_id FROM schedules s
            WHERE s.user_id = ? AND s.book_id = ? AND s.position IS NOT NULL AND {BACK_TO_NEW}
            ORDER BY s.position, s.card_id LIMIT ?""",
        params,
    )
    return [card for _, card in sorted(map(tuple, [*as_added, *placed])) if card not in buried][
        :count
    ]


def siblings_apart(queue: list[int]) -> list[int]:
    """Every entry's first card comes before any entry's second, and so on."""
    rounds: list[list[int]] = []
    met: Counter[int] = Counter()
    for card in queue:
        entry = cards.entry_of(card)
        if met[entry] == len(rounds):
            rounds.append([])
        rounds[met[entry]].append(card)
        met[entry] += 1
    for number in reversed(range(1, len(rounds))):
        earlier = rounds[number - 1]
        if cards.entry_of(earlier[-1]) == cards.entry_of(rounds[number][0]):
            earlier.insert(0, earlier.pop())
    return [card for each in rounds for card in each]


def _mistakes(session: Session, quotas: dict[int, int], workload: Workload) -> list[int]:
    rows = session.db.all(
        f"""SELECT s.card_id, s.book_id FROM schedules s
            JOIN collection_cards c ON c.id = s.card_id JOIN collection_entries e ON e.id = c.entry_id
            WHERE s.user_id = ? AND s.book_id IN ({marks(quotas)}) AND {HAS_COME}
              {workload.deferred.excluded} ORDER BY {STUDY_ORDER}""",
        (session.user.id, *quotas, session.today),
    )
    left = Counter(quotas)
    chosen = []
    for card, book_id in rows:
        if left[book_id]:
            left[book_id] -= 1
            chosen.append(card)
    return chosen


def _reviews(session: Session, quotas: dict[int, int], workload: Workload) -> list[int]:
    """Those on top of the limits, which the quotas include, then the longest overdue first."""
    first, found = [], []
    for book_id, quota in quotas.items():
        extra = set(workload.on_top.get(book_id, ()))
        rows = session.db.all(
            f"""SELECT s.due, s.card_id FROM schedules s
                WHERE s.user_id = ? AND s.book_id = ? AND {HAS_COME} {workload.deferred.excluded}
                ORDER BY s.due, s.card_id LIMIT ?""",
            (session.user.id, book_id, session.today, quota),
        )
        first += sorted(extra)
        found += [(due, card) for due, card in rows if card not in extra][: quota - len(extra)]
    return first + [card for _, card in sorted(found)]
