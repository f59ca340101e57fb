import click

from hardway.accounts import local_session
from hardway.app.upkeep import changes
from hardway.cli.output import json_option, print_json, print_table, say


@click.command("changes")
@json_option
def command(as_json: bool) -> None:
    """List your recent changes, latest first, each with the id that `hardway undo` takes."""
    with local_session() as session:
        found = changes.recent(session)
    if as_json:
        print_json(found)
    elif found:
        rows = ((each.id, f"{each.at:%Y-%m-%d %H:%M}", each.action, each.about) for each in found)
        print_table(["Id", "When", "What", "About"], rows)
    else:
        say("There is nothing to undo.")
