"""Finding lessons in the register, and changing many at once."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from hardway.accounts import Session
from hardway.base.errors import NotFoundError
from hardway.base.language import Phrase
from hardway.collection import index, search, store, text
from hardway.collection.books import Kind, Library
from hardway.collection.entry import Entry
from hardway.collection.search import Selection
from hardway.lessons import related, standing
from hardway.lessons.lesson import STAGE, STATUS, Lesson, Status
from hardway.lessons.standing import Standing
from hardway.storage import batches

NOT_SET = "-"  # as a stage to filter by
ACTIVE = Selection(kind=Kind.LESSON, facets={STATUS: ""})


@dataclass(frozen=True)
class Filter:
    words: str = ""
    project: str = ""
    stage: str = ""
    tag: str = ""
    status: Status | None = None

    def selection(self, session: Session) -> Selection:
        facets = {}
        if self.stage:
            facets[STAGE] = "" if self.stage == NOT_SET else self.stage
        if self.status:
            facets[STATUS] = "" if self.status is Status.ACTIVE else self.status
        books = Library(session).named(self.project, Kind.LESSON) if self.project else []
        chosen = Selection(
            self.words, Kind.LESSON, tuple(book.id for book in books), text.tags(self.tag), facets
        )
        # As a word, L1 would miss L01 and find L10 to L199.
        if standing.is_label(label := self.words.strip()):
            with suppress(NotFoundError):
                return replace(chosen, words="", ids=(standing.id_of(session, label),))
        return chosen


def find(
    session: Session, selection: Selection, limit: int | None = None, offset: int = 0
) -> Iterator[Standing]:
    """The latest first."""
    return standing.of_entries(session, search.find(session, selection, limit=limit, offset=offset))


def stages(session: Session, book_ids: tuple[int, ...] = ()) -> dict[str, int]:
    return search.label_counts(session, Selection(kind=Kind.LESSON, book_ids=book_ids), STAGE)


def tags(session: Session, book_ids: tuple[int, ...] = ()) -> dict[str, int]:
    return search.label_counts(session, Selection(kind=Kind.LESSON, book_ids=book_ids), index.TAG)


def near_duplicates(session: Session, lesson: Lesson) -> list[Standing]:
    """The other lessons that say nearly the same, the closest first."""
    found = related.near_duplicates(session, lesson.content(), limit=4)
    alike = standing.of_entries(session, (each.entry for each in found))
    return [each for each in alike if each.lesson.label != lesson.label][:3]


def change_all(
    session: Session,
    entry_ids: Iterable[int],
    *,
    stage: str | None = None,
    add_tags: str | Iterable[str] = (),
    remove_tags: str | Iterable[str] = (),
) -> int:
    """Give each lesson that this alters a new version, and return how many. "" clears the stage."""
    added, removed = text.tags(add_tags), {text.fold(tag) for tag in text.tags(remove_tags)}

    def changed(entry: Entry) -> Entry:
        lesson = Lesson.of(entry.content)
        kept = [tag for tag in lesson.tags if text.fold(tag) not in removed]
        return replace(entry, content=lesson.rewritten(stage=stage, tags=[*kept, *added]).content())

    total = 0
    with session.write(Phrase("Change stages and tags")):
        found = store.load(session, dict.fromkeys(entry_ids))
        for batch in batches(e for e in found if e.kind is Kind.LESSON and not e.trashed):
            pairs = [(old, new) for old in batch if (new := changed(old)) != old]
            total += len(store.revise_all(session, pairs))
    return total
