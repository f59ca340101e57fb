from typing import Any

import click

from hardway.accounts import local_session
from hardway.cli import entries, options, photos
from hardway.cli.output import counted, json_option, limit_option, page_size, print_json, say
from hardway.collection import search
from hardway.study.mistakes import library
from hardway.study.mistakes.fields import FIELDS
from hardway.study.mistakes.library import Filter, Status
from hardway.study.mistakes.photos import log_with_files


@click.group("mistake")
def command() -> None:
    """Log and find wrong answers."""


@command.command()
@options.field_options(FIELDS)
@photos.edit_options
@json_option
def add(as_json: bool, **given: Any) -> None:
    """Log a mistake, or count a repeat of one.

    It needs the question (or a photo), the wrong answer and the solution.
    """
    if (steps := photos.pop_steps(given)) and not given["photos"]:
        raise click.UsageError("Give the photo to rotate, crop or clean with --photo.")
    with local_session() as session:
        logged = log_with_files(session, steps, **given)
    if as_json:
        print_json(logged)
        return
    place = " › ".join(filter(None, [logged.subject, logged.chapter]))
    if logged.repeat:
        times = counted(logged.times_wrong, "time")
        say(f"A repeat of mistake {logged.id} in {place}: wrong {times} now.", bold=True)
    else:
        say(f"Logged mistake {logged.id} in {place}.", bold=True)
    if logged.type:
        say(f"Error type: {entries.type_words(logged)}")
    say(f"Importance: {entries.importance_words(logged)}")
    say(f"Redo it on {logged.due}.")


@command.command("list")
@click.argument("words", nargs=-1)
@options.mistake_filter_options
@click.option(
    "--status",
    type=click.Choice([status.value for status in Status]),
    help="Only mistakes with this status.",
)
@limit_option
@json_option
def list_(
    words: tuple[str, ...], status: str | None, limit: int | None, as_json: bool, **filters: Any
) -> None:
    """List mistakes by subject and chapter."""
    chosen = Filter(" ".join(words), status=Status(status) if status else None, **filters)
    with local_session() as session:
        selection = chosen.selection(session)
        found = library.by_chapter(session, selection, page_size(limit, as_json))
        total = search.count(session, selection)
        entries.print_entries(found, as_json, total)
