"""The query parameters that choose mistakes, and the cards of a sitting."""

from typing import Annotated, Literal

from fastapi import Depends, Query

from hardway.collection.books import Kind
from hardway.study.events import Mode
from hardway.study.mistakes.library import Filter, Status
from hardway.study.sitting.plan import Choice
from hardway.web.api import Ids


def _filter(
    words: str = "",
    subject: str = "",
    chapter: str = "",
    tag: str = "",
    question_type: str = "",
    grade: str = "",
    error_type: Annotated[str, Query(alias="type")] = "",
    importance: str = "",
    status: Status | Literal[""] = "",
    ids: Ids = (),
) -> Filter:
    return Filter(
        words,
        subject,
        chapter,
        tag,
        question_type,
        grade,
        error_type,
        importance,
        status or None,
        ids,
    )


ChosenMistakes = Annotated[Filter, Depends(_filter)]


def _choice(
    mistakes: ChosenMistakes,
    mode: Mode = Mode.STUDY,
    book: Ids = (),
    kind: Kind | None = None,
    cards: Annotated[tuple[str, ...], Query()] = (),
    limit: Annotated[int | None, Query(ge=1, le=100_000)] = None,
    review: bool = False,
) -> Choice:
    return Choice(mode, book, kind, cards, mistakes if review else None, limit)


ChosenCards = Annotated[Choice, Depends(_choice)]
