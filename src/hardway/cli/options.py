"""Options and arguments that several commands share."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeVar

import click

from hardway.accounts import Session
from hardway.collection import cards
from hardway.collection.books import Kind, Library
from hardway.collection.fields import Field, Shape

F = TypeVar("F", bound=Callable[..., Any])

KINDS = click.Choice(Kind, case_sensitive=False)
DAY = click.DateTime(["%Y-%m-%d"])  # with `to_day` as the callback
COUNT = click.IntRange(0, 2**31)


def to_day(
    _context: click.Context, _parameter: click.Parameter, at: datetime | None
) -> date | None:
    return at and at.date()


def day_option(*names: str, **details: Any) -> Callable[[F], F]:
    return click.option(*names, type=DAY, metavar="YYYY-MM-DD", callback=to_day, **details)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator, listed in this order."""

    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def field_options(fields: Iterable[Field]) -> Callable[[F], F]:
    """A flag for each declared field. One that is not given is None, or () if it can be repeated."""
    return together(*map(_field_option, fields))


def _field_option(field: Field) -> Callable[[F], F]:
    names = *(field.flags or [f"--{field.key.replace('_', '-')}"]), field.name
    match field.shape:
        case Shape.DAY:
            return day_option(*names, help=field.help)
        case Shape.PHOTOS:
            return click.option(*names, multiple=True, type=Path, help=field.help)
    return click.option(*names, multiple=field.shape is Shape.TAGS, help=field.help)


book_option = click.option("--book", help="Only this book, and the books inside it.")
kind_option = click.option("--kind", type=KINDS, help="Only entries of this kind.")

mistake_filter_options = together(
    click.option("--subject", default="", help="Only mistakes of this subject."),
    click.option("--chapter", default="", help="Only mistakes of this chapter."),
    click.option("--tag", default="", help="Only those with this tag."),
    click.option("--question-type", default="", help="Only mistakes of this question type."),
    click.option("--type", default="", help="Only mistakes of this error type."),
    click.option("--importance", default="", help="Only mistakes of this importance."),
)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def book_ids(session: Session, name: str | None, kind: Kind | None = None) -> tuple[int, ...]:
    """The books that `--book` names; none when it was not given."""
    return tuple(book.id for book in Library(session).named(name, kind)) if name else ()


def entry_ids(names: Sequence[str]) -> list[int]:
    """A card's id stands for its entry."""
    return [cards.parse_name(name)[0] for name in names]


def ids_or_labels(session: Session, names: Sequence[str]) -> list[int]:
    """As `entry_ids`, and a lesson's label stands for its entry."""
    from hardway.lessons.register import id_of

    return [id_of(session, name) if name[:1] in "Ll" else entry_ids([name])[0] for name in names]
