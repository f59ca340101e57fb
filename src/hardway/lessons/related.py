"""The lessons that a text is about, found without reading the register.

The `search` table knows which entries hold a word, but not how often or where. So it only narrows
the register to a few candidates, which are then read and ranked by `hardway.matching`.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from hardway import markup
from hardway.accounts import Session
from hardway.collection import index, search, store
from hardway.collection.books import Kind
from hardway.collection.entry import Content, Entry
from hardway.collection.search import Selection
from hardway.matching import ranker
from hardway.matching.query import Query
from hardway.matching.words import PHRASE
from hardway.storage import marks

EVERY_LESSON = Selection(kind=Kind.LESSON)

_POSTINGS = 40_000  # read for one text, rarest words first; commoner ones only help to rank
_SHORTLIST = 500  # lessons whose length is looked up
_CANDIDATES = 50  # lessons that are read
_LENGTH_EFFECT = 0.5
_RANKED_CHARS = 20_000  # of each field


@dataclass(frozen=True)
class Related:
    entry: Entry
    score: float
    matched: list[str]  # the text's own words
    confident: bool  # worth showing to someone who did not ask


def find(
    session: Session, text: str, among: Selection = EVERY_LESSON, *, limit: int = 10
) -> list[Related]:
    """The lessons that share most with a text, best first."""
    query = Query(text)
    among = replace(among, kind=Kind.LESSON)
    register = _register(session, among)
    holders, overlap = _look_up(session, query, register)
    chosen = _candidates(session, overlap, among, max(_CANDIDATES, 2 * limit))
    entries = {entry.id: entry for entry in store.load(session, chosen)}
    if not entries:
        return []

    wanted = set(query.terms)
    documents = {entry.id: _describe(entry.content) for entry in entries.values()}
    postings = defaultdict(list)
    for entry_id, document in documents.items():
        for term in document.weights.keys() & wanted:
            postings[term].append((entry_id, document.weights[term], document.length))
    length = fmean(document.length for document in documents.values())
    matches = ranker.rank(query, postings, ranker.Corpus(len(register), length, holders), limit)
    return [Related(entries[m.key], m.score, m.matched, m.confident) for m in matches]


def near_duplicates(
    session: Session, content: Content, among: Selection = EVERY_LESSON, *, limit: int = 3
) -> list[Related]:
    """The lessons that say nearly the same as this one. Their score is the similarity, 0 to 1."""
    alike = [
        replace(found, score=_similarity(content, found.entry.content))
        for found in find(session, "\n".join(content.fields.values()), among)
    ]
    alike.sort(key=lambda found: -found.score)
    return [found for found in alike if found.score >= ranker.NEAR_DUPLICATE][:limit]


def _similarity(one: Content, other: Content) -> float:
    """The same finding with other advice, or with a long background, is still a duplicate."""
    wholes = _describe(one), _describe(other)
    texts = (ranker.describe({"text": each.fields.get("text", "")}) for each in (one, other))
    return max(ranker.similarity(*wholes), ranker.similarity(*texts))


def _register(session: Session, among: Selection) -> set[int]:
    """The ids in the chosen books, which one index gives. Other conditions wait for the shortlist."""
    books = Selection(kind=Kind.LESSON, book_ids=among.book_ids, ids=among.ids)
    where, params = search.condition(session, books)
    return set(session.db.column(f"SELECT e.id FROM collection_entries e WHERE {where}", params))


def _look_up(
    session: Session, query: Query, register: set[int]
) -> tuple[dict[str, int], dict[int, float]]:
    """How many lessons hold each word, and for each lesson the summed rarity of those it holds."""
    weights = {
        term: share * clue.emphasis
        for clue in query.clues
        if clue.kind != PHRASE and register
        for term, share in clue.variants.items()
    }
    holders = {term: index.count_holding(session.db, term) for term in weights}
    overlap: dict[int, float] = defaultdict(float)
    budget = _POSTINGS
    for term in sorted(filter(holders.get, weights), key=holders.__getitem__):
        budget -= holders[term]
        if budget < 0 and overlap:
            break
        lessons = register.intersection(index.holding(session.db, term))
        holders[term] = len(lessons)
        rarity = weights[term] * math.log(1 + len(register) / max(len(lessons), 1))
        for entry_id in lessons:
            overlap[entry_id] += rarity
    return holders, overlap


def _candidates(
    session: Session, overlap: Mapping[int, float], among: Selection, count: int
) -> list[int]:
    """A long lesson holds many words by chance, so its overlap counts for less."""
    best = heapq.nlargest(max(_SHORTLIST, count), overlap, key=lambda key: (overlap[key], -key))
    shortlist = search.ids(session, replace(among, ids=tuple(best)))
    rows = session.db.all(
        f"SELECT rowid, length(terms) FROM search WHERE rowid IN ({marks(shortlist)})", shortlist
    )
    usual = fmean([length for _, length in rows] or [1])
    scores = {key: overlap[key] / (1 + _LENGTH_EFFECT * length / usual) for key, length in rows}
    return heapq.nlargest(count, scores, key=lambda key: (scores[key], -key))


def _describe(content: Content) -> ranker.Document:
    # Markdown's marks are punctuation, which matching skips anyway, and parsing it is slow.
    is_html = content.text_format is markup.TextFormat.HTML
    fields = {
        name: (markup.plain(field, content.text_format) if is_html else field)[:_RANKED_CHARS]
        for name, field in content.fields.items()
    }
    return ranker.describe({**fields, "tags": content.tags})
