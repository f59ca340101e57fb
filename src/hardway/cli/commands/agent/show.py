import click

from hardway.agents import catalog, entry_file
from hardway.agents.shelves import Project
from hardway.cli.commands.agent._options import with_project
from hardway.cli.output import json_option, print_json, say


@click.command("show")
@click.argument("entry_id", metavar="ID")
@json_option
@with_project
def command(project: Project, entry_id: str, as_json: bool) -> None:
    """Print one entry. To change it, edit its file."""
    found = catalog.find(project, entry_id)
    if as_json:
        print_json(found.as_json())
    else:
        say(entry_file.render(found.entry))
        if found.hidden:
            say(
                "What looks like a secret is shown as [redacted]; the file is unchanged.",
                fg="yellow",
            )
        say(found.listed.row.path, dim=True)
