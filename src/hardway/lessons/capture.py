"""Capturing a lesson, and every way of giving it a new version."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from hardway.accounts import Session
from hardway.base.errors import ConflictError, HardwayError
from hardway.base.language import Phrase
from hardway.collection import books, store, text
from hardway.collection.books import Kind, Library
from hardway.collection.entry import Draft, Entry
from hardway.lessons import citations, standing
from hardway.lessons.citations import Citation
from hardway.lessons.lesson import Lesson, Status, label_of
from hardway.lessons.sources import sections
from hardway.lessons.sources import store as sources
from hardway.lessons.sources.sections import Hint
from hardway.lessons.standing import Standing
from hardway.storage import Operation


def capture(session: Session, lesson: Lesson, project: str = "") -> Standing:
    """Add a lesson. Without a project it joins its first source's, if the user can edit that."""
    with session.write(Phrase("Capture a lesson"), lesson.title):
        lesson = replace(
            _with_checked_citations(session, lesson),
            author=lesson.author or session.user.name,
            day=lesson.day or session.today,
        )
        project = project.strip() or _project_of_source(session, lesson)
        [entry] = add_all(session, books.ensure(session, project, Kind.LESSON).id, [lesson])
        return standing.get(session, entry.id)


def proposed(session: Session, cited: Iterable[Citation], words: str = "") -> tuple[str, Lesson]:
    """A project and a first draft from some passages, or from `words` chosen among them.

    Passages under headings such as "Action items" become the recommendation.
    """
    lesson = _with_checked_citations(session, Lesson(citations=tuple(cited)))
    quotes = citations.quotes(session, lesson.citations)
    versions = {(citation.source, citation.version) for citation in lesson.citations}
    hints = {
        (source, version): sections.candidates(
            sources.passages(session, sources.get(session, source), version)
        )
        for source, version in versions
    }
    texts: dict[bool, list[str]] = {True: [], False: []}
    for citation in lesson.citations:
        hint = hints[citation.source, citation.version].get(citation.passage)
        texts[hint is Hint.ADVICE].append(
            words if words and len(quotes) == 1 else quotes[citation].text
        )
    return _project_of_source(session, lesson), replace(
        lesson,
        text="\n\n".join(texts[False]),
        recommendation="\n\n".join(texts[True]),
        author=session.user.name,
        day=session.today,
    )


def add_all(
    session: Session, book_id: int, lessons: Sequence[Lesson], external_ids: Sequence[str] = ()
) -> list[Entry]:
    """Label and store a batch whose citations are known to be sound."""
    with session.write(Phrase("Capture a lesson")) as operation:
        numbers = operation.new_ids("lessons", len(lessons))
        drafts = [
            Draft(
                book_id,
                replace(lesson, label=label_of(numbers[place])).content(),
                ordinals=(),
                day=lesson.day,
                fingerprint=lesson.fingerprint,
                external_id=external_ids[place] if external_ids else None,
            )
            for place, lesson in enumerate(lessons)
        ]
        entries = store.add(session, Kind.LESSON, drafts)
        operation.insert(
            "lessons",
            ({"number": n, "entry_id": e.id} for n, e in zip(numbers, entries, strict=True)),
        )
        operation.insert(
            "citations",
            (
                _citation_row(entry.id, citation)
                for entry, lesson in zip(entries, lessons, strict=True)
                for citation in lesson.citations
            ),
        )
        return entries


def revise(
    session: Session,
    name: int | str,
    revision: int | None = None,
    project: str | None = None,
    **values: Any,
) -> Standing:
    """Append a version with the values given. `revision` is the one that the editor began from."""
    with session.write(Phrase("Revise a lesson"), str(name)) as operation:
        old = standing.get(session, name)
        if revision not in (None, old.version):
            raise ConflictError(
                "{label} was revised while you were editing it; compare with version {version} first.",
                label=old.lesson.label,
                version=old.version,
            )
        new = _with_checked_citations(session, old.lesson.rewritten(**values), old.lesson.citations)
        _append(session, operation, old, new)
        if project and project.strip():
            store.move(session, [old.entry], books.ensure(session, project, Kind.LESSON))
        return standing.get(session, old.id)


def supersede(session: Session, name: int | str, by: int | str) -> Standing:
    """Take a lesson out of use in favour of an active one."""
    with session.write(Phrase("Supersede a lesson"), str(name)):
        successor = standing.get(session, by)
        if successor.id == standing.id_of(session, name):
            raise HardwayError("A lesson cannot supersede itself.")
        if successor.lesson.status is not Status.ACTIVE:
            raise HardwayError(
                "{label} is no longer active, so it cannot supersede another lesson.",
                label=successor.lesson.label,
            )
        return _set_status(session, name, Status.SUPERSEDED, by=successor.lesson.label)


def retire(session: Session, name: int | str, built_into: str) -> Standing:
    """Take a lesson out of use, because a procedure now does what it recommends."""
    with session.write(Phrase("Retire a lesson"), str(name)):
        if not (procedure := text.tidy(built_into)):
            raise HardwayError("Say which procedure the lesson is built into.")
        return _set_status(session, name, Status.RETIRED, into=procedure)


def reactivate(session: Session, name: int | str) -> Standing:
    with session.write(Phrase("Make a lesson active again"), str(name)):
        return _set_status(session, name, Status.ACTIVE)


def _set_status(
    session: Session, name: int | str, status: Status, by: str = "", into: str = ""
) -> Standing:
    return revise(session, name, status=status, superseded_by=by, built_into=into)


def _append(session: Session, operation: Operation, old: Standing, new: Lesson) -> None:
    store.revise(session, old.entry, new.content(), fingerprint=new.fingerprint, day=new.day)
    for citation in set(new.citations) - set(old.lesson.citations):
        operation.put("citations", _citation_row(old.id, citation))


def _with_checked_citations(
    session: Session, lesson: Lesson, kept: Sequence[Citation] = ()
) -> Lesson:
    """Those that it `kept` may be of a source that only its author can open."""
    if not lesson.citations:
        raise HardwayError("A lesson must cite at least one passage of a source.")
    sound = dict.fromkeys(
        c if c in kept else citations.checked(session, c) for c in lesson.citations
    )
    return replace(lesson, citations=tuple(sound))


def _project_of_source(session: Session, lesson: Lesson) -> str:
    library, source = Library(session), sources.get(session, lesson.citations[0].source)
    return library[source.book_id].path if library.can_edit(source.book_id) else sources.NO_PROJECT


def _citation_row(entry_id: int, citation: Citation) -> dict[str, int]:
    return {
        "source_id": citation.source,
        "version": citation.version,
        "number": citation.passage,
        "entry_id": entry_id,
    }
