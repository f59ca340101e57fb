import click

from hardway.agents import shelf_writer
from hardway.agents.shelves import Project
from hardway.cli.commands.agent._options import with_project
from hardway.cli.output import counted, json_option, print_json, say


@click.command("unquote")
@json_option
@with_project
def command(project: Project, as_json: bool) -> None:
    """Move quotations from the shelves to the data folder."""
    changed = shelf_writer.unquote(project)
    if as_json:
        print_json({"files": changed})
        return
    for path in changed:
        say(path, dim=True)
    say(f"Moved the quotations out of {counted(len(changed), 'file')}.")
    if changed:
        say("Commit the change. Earlier commits hold them until you rewrite the history.")
