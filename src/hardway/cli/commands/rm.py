import click

from hardway.accounts import local_session
from hardway.cli.output import counted, json_option, print_outcome
from hardway.entries import search, trash
from hardway.entries.search import Selection
from hardway.lessons.standing import id_of


@click.command("rm")
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Move entries, or single cards such as 12-2, to the trash."""
    with local_session() as session:
        ids = [str(id_of(session, name)) if name[:1] in "Ll" else name for name in names]
        deleted = trash.delete(session, search.existing(session, Selection().named(ids)))
    print_outcome(
        {"deleted": deleted},
        f"Moved {counted(deleted, 'entry', 'entries')} to the trash; `hardway undo` reverses it.",
        as_json,
    )
