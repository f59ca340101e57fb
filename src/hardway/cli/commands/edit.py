from typing import Any

import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.entries import print_entry
from hardway.cli.output import json_option
from hardway.study import entry_edit
from hardway.study.mistakes.fields import FIELDS


def _pairs(_context: click.Context, _option: click.Parameter, written: tuple[str, ...]) -> Any:
    if not all("=" in pair for pair in written):
        raise click.UsageError("--field takes NAME=TEXT.")
    return dict(pair.split("=", 1) for pair in written) or None


@click.command("edit")
@click.argument("name", metavar="ID")
@options.field_options(FIELDS)
@click.option("--front", help="A flashcard's front.")
@click.option("--back", help="A flashcard's back.")
@click.option(
    "--field",
    multiple=True,
    callback=_pairs,
    metavar="NAME=TEXT",
    help="A field of an imported flashcard.",
)
@click.option("--book", help="Move it to this book.")
@json_option
def command(name: str, as_json: bool, **flags: Any) -> None:
    """Change a mistake or a flashcard. Its schedule stays.

    For a flashcard, --type is basic, reversed or cloze.
    """
    if not (given := options.given(flags)):
        raise click.UsageError("Give at least one option, such as --answer or --tags.")
    with local_session() as session:
        [entry_id] = options.ids_or_labels(session, [name])
        print_entry(entry_edit.edit(session, entry_id, given), as_json)
