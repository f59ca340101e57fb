from typing import Any

import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import say
from hardway.cli.sitting import Sitting
from hardway.collection.books import Kind
from hardway.study.events import Mode
from hardway.study.mistakes.library import Filter
from hardway.study.sitting.plan import Choice, next_due, plan


@click.command("study")
@options.book_option
@options.kind_option
@click.option(
    "--mode",
    type=click.Choice(Mode, case_sensitive=False),
    default=Mode.STUDY.value,
    help="Cram and test move no schedule.",
)
@click.option("--limit", type=click.IntRange(1, 100_000), help="At most this many cards.")
@click.option("--review", is_flag=True, help="Redo mistakes, due or not. Any filter implies it.")
@options.mistake_filter_options
def command(
    book: str | None, kind: Kind | None, mode: Mode, limit: int | None, review: bool, **filters: Any
) -> None:
    """Study what is due, a line at a time. Each answer is saved as it is given.

    Type u to undo and q to quit. Start an answer with / if it would read as one of these.
    """
    with local_session() as session:
        choice = Choice(
            mode,
            options.book_ids(session, book),
            kind,
            review=Filter(**filters) if review or any(filters.values()) else None,
            limit=limit,
        )
        planned = plan(session, choice)
        if planned.cards:
            Sitting(session, choice.mode, planned).run()
        elif choice.is_due_queue:
            say("Nothing is due. `hardway study --mode cram` practises anyway.")
        else:
            say("Nothing matches that choice.")
        if day := next_due(session, choice):
            say(f"Next review: {day}.")
