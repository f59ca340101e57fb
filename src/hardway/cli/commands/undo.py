import click

from hardway.accounts import local_session
from hardway.app.upkeep.undo import undo, undo_change
from hardway.cli.output import json_option, print_outcome


@click.command("undo")
@click.argument("change", metavar="[ID]", type=int, required=False)
@json_option
def command(change: int | None, as_json: bool) -> None:
    """Reverse your last change. Run it again to go further back.

    Given an id from `hardway changes`, reverse that change alone.
    """
    with local_session() as session:
        undone = undo(session) if change is None else undo_change(session, change)
    about = f" ({undone.about})" if undone.about else ""
    print_outcome(undone, f"Undone: {undone.undone}{about}", as_json)
