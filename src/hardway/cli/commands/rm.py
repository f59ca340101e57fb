import click

from hardway.accounts import local_session
from hardway.app import entry_changes
from hardway.cli.output import counted, json_option, print_outcome, say
from hardway.collection.search import Selection
from hardway.lessons.register import id_of


@click.command("rm")
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Move entries, or single cards such as 12-2, to the trash."""
    with local_session() as session:
        ids = [str(id_of(session, name)) if name[:1] in "Ll" else name for name in names]
        gone = entry_changes.delete_entries(session, Selection().named(ids))
    entries = counted(gone.deleted, "entry", "entries")
    print_outcome(gone, f"Moved {entries} to the trash; `hardway undo` reverses it.", as_json)
    if gone.notice and not as_json:
        say(gone.notice)
