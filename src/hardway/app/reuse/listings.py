"""Lists and totals across the features, as both the commands and the API give them."""

from collections.abc import Iterable, Iterator
from typing import Any

from hardway.accounts import Session
from hardway.app.reuse import views
from hardway.collection import cards, store
from hardway.collection.books import Kind
from hardway.storage import batches
from hardway.study.due import Workload

Json = dict[str, Any]


def books(session: Session, kind: Kind | None = None) -> list[Json]:
    """Each book with what is due in it."""
    workload, rows = Workload(session), []
    for book in workload.library.of_kind(kind):
        counts = workload.counts([book.id])
        rows.append(book.as_json() | {"due": counts.due, "new": counts.new, "cards": counts.total})
    return rows


def queued(session: Session, queue: Iterable[int]) -> Iterator[Json]:
    """Cards by name, with nothing that gives an answer away."""
    for batch in batches(queue):
        found = list(store.load(session, map(cards.entry_of, batch)))
        titles = map(views.headline, views.without_answers(session, found))
        for card, entry, title in zip(batch, found, titles, strict=True):
            yield {
                "id": cards.card_name(card),
                "entry": entry.id,
                "kind": entry.kind,
                "title": title,
            }


def revisions(session: Session, entry_id: int) -> list[Json]:
    """What an entry has said, the oldest first."""
    return [
        {
            "revision": each.number,
            "author": each.author_id,
            "at": each.revised_at,
            "fields": dict(each.content.fields),
            "tags": list(each.content.tags),
            "facets": dict(each.content.facets),
            "photos": list(each.content.photos),
        }
        for each in store.revisions(session, store.get(session, entry_id))
    ]
