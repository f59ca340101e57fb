from typing import Any

import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import json_option, print_outcome, print_rows
from hardway.collection import books
from hardway.collection.books import Kind, Library, SavedBook
from hardway.scheduling import Scheduler
from hardway.study import settings

scheduler_option = click.option(
    "--scheduler",
    type=click.Choice(Scheduler, case_sensitive=False),
    help="At first, the ladder for mistakes and FSRS for decks.",
)


@click.group("book")
def command() -> None:
    """Make and change books: decks, subjects and projects."""


@command.command()
@click.argument("name")
@click.option(
    "--kind", type=options.KINDS, default=Kind.CARD.value, show_default=True, help="What it holds."
)
@scheduler_option
@json_option
def add(name: str, kind: Kind, scheduler: Scheduler | None, as_json: bool) -> None:
    """Add a book. `Japanese::N5` puts one inside another."""
    with local_session() as session:
        _print(SavedBook.of(books.add(session, name, kind, scheduler)), "Added", as_json)


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List books with what is due in each."""
    from hardway.app.reuse import listings

    with local_session() as session:
        rows = listings.books(session)
    keys = ["id", "name", "kind", "scheduler", "due", "cards"]
    print_rows(list(map(vars, rows)), keys, "No books yet.", as_json)


@command.command("set")
@click.argument("book")
@click.option("--name", help="A new name or path.")
@click.option("--description", help="What it is for.")
@scheduler_option
@click.option("--retention", type=float, help="What FSRS aims for, 0.7 to 0.99.")
@click.option("--new-per-day", type=int, help="The most new cards a day.")
@click.option("--reviews-per-day", type=int, help="The most reviews a day; 0 for no limit.")
@click.option(
    "--strict-accents/--no-strict-accents",
    default=None,
    help="Whether accents count in typed answers.",
)
@json_option
def set_(book: str, as_json: bool, **changes: Any) -> None:
    """Change a book. A new scheduler replays its reviews."""
    with local_session() as session:
        book_id = Library(session).one_named(book).id
        _print(SavedBook.of(settings.change(session, book_id, **changes)), "Saved", as_json)


@command.command()
@click.argument("name")
@json_option
def rm(name: str, as_json: bool) -> None:
    """Move a book to the trash, with everything in it."""
    from hardway.app import entry_changes

    with local_session() as session:
        book = entry_changes.delete_book(session, Library(session).one_named(name).id)
    print_outcome(book, f"Moved to the trash: {book.name}. {book.notice or ''}".strip(), as_json)


def _print(book: SavedBook, done: str, as_json: bool) -> None:
    print_outcome(book, f"{done} {book.name} ({book.kind}, {book.scheduler}).", as_json)
