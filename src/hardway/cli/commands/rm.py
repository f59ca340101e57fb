import click

from hardway.accounts import local_session
from hardway.base.language import Translator
from hardway.cli.output import counted, json_option, print_outcome, say
from hardway.collection import search, trash
from hardway.collection.search import Selection
from hardway.lessons.milestones import open_actions
from hardway.lessons.standing import id_of


@click.command("rm")
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Move entries, or single cards such as 12-2, to the trash."""
    with local_session() as session:
        ids = [str(id_of(session, name)) if name[:1] in "Ll" else name for name in names]
        before = open_actions.in_sight(session)
        deleted = trash.delete(session, search.existing(session, Selection().named(ids)))
        lost = open_actions.lost(session, before, Translator())
    print_outcome(
        {"deleted": deleted} | lost,
        f"Moved {counted(deleted, 'entry', 'entries')} to the trash; `hardway undo` reverses it.",
        as_json,
    )
    if lost and not as_json:
        say(lost["notice"])
