"""What the form can fill in or offer, from the mistakes logged before."""

from dataclasses import dataclass

from hardway.accounts import Session
from hardway.collection import index, search, text
from hardway.collection.books import Kind, Library
from hardway.collection.search import Selection
from hardway.matching.tokens import index_terms, query_terms
from hardway.study.mistakes.mistake import LABELS, Mistake

_ALL = Selection(kind=Kind.MISTAKE)
_RECENT = 100  # mistakes read for their sources, which are not indexed


@dataclass(frozen=True)
class Earlier:
    values: dict[str, list[str]]  # for each field, the commonest or latest first
    carried_over: Mistake  # a blank one in the subject and year of the last


def earlier(session: Session) -> Earlier:
    library = Library(session)
    recent = [
        Mistake.of(entry, library[entry.book_id].path)
        for entry in search.find(session, _ALL, limit=_RECENT)
        # Another's latest entry must not choose where this user's next one goes.
        if entry.author_id == session.user.id and library.can_edit(entry.book_id)
    ]
    values = {name: list(search.label_counts(session, _ALL, name)) for name in (*LABELS, index.TAG)}
    values["source"] = list({text.first_line(m.source, 200): None for m in recent if m.source})
    last = recent[0] if recent else Mistake(subject="")
    return Earlier(values, Mistake(subject=last.subject, grade=last.grade))


def suggest_tags(session: Session, subject: str, chapter: str, written: str) -> list[str]:
    """Up to three: the subject's tags that the text names, then the chapter's, then the chapter."""
    found: list[str] = []
    if book := Library(session).at(subject, Kind.MISTAKE):
        in_subject = Selection(kind=Kind.MISTAKE, book_ids=(book.id,))
        terms = set(index_terms(f"{chapter}\n{written}"))
        for tag in search.label_counts(session, in_subject, index.TAG):
            if (wanted := set(query_terms(tag))) and wanted <= terms:
                found.append(tag)
        if chapter:
            in_chapter = Selection(
                kind=Kind.MISTAKE, book_ids=(book.id,), facets={"chapter": chapter}
            )
            found += search.label_counts(session, in_chapter, index.TAG, limit=3)
    return list(text.tags(found or chapter))[:3]
