from datetime import date

import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import json_option, print_json, say
from hardway.cli.plans import say_outlook
from hardway.collection.books import Library
from hardway.plan.ahead import exams


@click.command("exam")
@click.argument("book", required=False)
@click.argument(
    "day", metavar="[YYYY-MM-DD]", type=options.DAY, callback=options.to_day, required=False
)
@click.option("--clear", is_flag=True, help="Take the book's exam date away.")
@json_option
def command(book: str | None, day: date | None, clear: bool, as_json: bool) -> None:
    """Set a book's exam date, or see how exams are likely to go."""
    if clear and (day or not book):
        raise click.UsageError("--clear takes a book, and no date.")
    with local_session() as session:
        book_id = Library(session).one_named(book).id if book else None
        if book_id and (day or clear):
            exams.set_date(session, book_id, day)
        outlooks = exams.outlooks(session, book_id)
    if as_json:
        print_json([outlook.as_json() for outlook in outlooks])
        return
    for outlook in outlooks:
        say_outlook(outlook)
    if not outlooks:
        say("No exam date is set; `hardway exam BOOK YYYY-MM-DD` sets one.")
