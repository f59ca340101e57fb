from typing import Literal

import click

from hardway.accounts import local_session
from hardway.app.reuse import listings
from hardway.app.upkeep.purge import empty_trash
from hardway.base.errors import NotFoundError
from hardway.base.language import Phrase
from hardway.cli import options, standard_input
from hardway.cli.output import counted, json_option, print_outcome, print_rows
from hardway.collection import trash
from hardway.lessons import trash as project_trash


@click.group("trash")
def command() -> None:
    """See, restore or remove what you deleted."""


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List deleted books, milestones, sources and entries."""
    with local_session() as session:
        rows = listings.trashed(session)
    print_rows(rows, ["id", "kind", "title"], "The trash is empty.", as_json)


@command.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@click.option("--book", "table", flag_value="books", help="The ids are those of books.")
@click.option("--milestone", "table", flag_value="milestones", help="Those of milestones.")
@click.option("--source", "table", flag_value="sources", help="Those of sources.")
@json_option
def restore(
    names: tuple[str, ...], table: Literal["books"] | project_trash.Table | None, as_json: bool
) -> None:
    """Bring entries back, with their history."""
    with local_session() as session, session.write(Phrase("Restore entries")):
        ids = set(options.ids_or_labels(session, names))
        if table == "books":
            for book_id in ids:
                trash.restore_book(session, book_id)
        elif table:
            for row_id in ids:
                project_trash.restore(session, table, row_id)
        elif missing := ids - set(trash.entry_ids(session)):
            raise NotFoundError("No entry in the trash has the id {id}.", id=min(missing))
        else:
            trash.restore(session, ids)
    print_outcome({"restored": len(ids)}, f"Restored {len(ids):,}.", as_json)


@command.command()
@click.option("--yes", is_flag=True, help="Confirm the action without prompting.")
@json_option
def empty(yes: bool, as_json: bool) -> None:
    """Remove it all for good, after a backup. Earlier changes can no longer be undone."""
    if not yes:
        standard_input.confirm("Remove everything in the trash for good?", abort=True)
    with local_session() as session:
        removed = empty_trash(session)
    print_outcome({"removed": removed}, f"Removed {counted(removed, 'entry', 'entries')}.", as_json)
