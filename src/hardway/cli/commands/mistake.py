from typing import Any

import click

from hardway.accounts import local_session
from hardway.base.language import Phrase
from hardway.cli import entries, options, photos
from hardway.cli.output import (
    counted,
    json_option,
    limit_option,
    page_size,
    print_json,
    say,
)
from hardway.collection import search, text
from hardway.collection.photos import album
from hardway.study.mistakes import capture, library
from hardway.study.mistakes.library import Filter, Status
from hardway.study.mistakes.mistake import Mistake


@click.group("mistake")
def command() -> None:
    """Log and find wrong answers."""


@command.command()
@options.mistake_options
@photos.edit_options
@json_option
def add(as_json: bool, **given: Any) -> None:
    """Log a mistake, or count a repeat of one.

    It needs the question (or a photo), the wrong answer and the solution.
    """
    about = text.first_line(text.tidy(given["title"] or ""))
    steps = photos.pop_steps(given)
    with local_session() as session:
        cleaned = photos.cleaned(session, given["photos"], steps) if steps else {}
        with session.write(Phrase("Log a mistake"), about):
            values = options.mistake_values(session, given | {"photos": ()} if steps else given)
            logged = capture.log(session, Mistake.written(**values | cleaned))
        album.make_searchable(session, logged.standing.mistake.photos)
    mistake = logged.standing.as_json()
    if as_json:
        print_json(mistake | {"repeat": logged.is_repeat})
        return
    place = " › ".join(filter(None, [mistake["subject"], mistake["chapter"]]))
    if logged.is_repeat:
        times = counted(mistake["times_wrong"], "time")
        say(f"A repeat of mistake {mistake['id']} in {place}: wrong {times} now.", bold=True)
    else:
        say(f"Logged mistake {mistake['id']} in {place}.", bold=True)
    if mistake["type"]:
        say(f"Error type: {entries.type_words(mistake)}")
    say(f"Importance: {entries.importance_words(mistake)}")
    say(f"Redo it on {mistake['due']}.")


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
        entries.print_entries((each.as_json() for each in found), as_json, total)
