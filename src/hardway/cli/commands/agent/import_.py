from pathlib import Path

import click

from hardway.agents.shelves import Project
from hardway.cli.commands.agent._options import with_project
from hardway.cli.output import json_option, print_json, say
from hardway.exchange.agent_stores import import_stores


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Count, and change nothing.")
@json_option
@with_project
def command(project: Project, path: Path, dry_run: bool, as_json: bool) -> None:
    """Copy MistakebookSkill stores onto the shelves.

    PATH is a store, a folder that holds some, or a .tar.gz or .zip of them.
    """
    result = import_stores(path, project, dry_run=dry_run)
    if as_json:
        print_json(result)
        return
    counts = f"{result.added} added, {result.updated} updated, {result.unchanged} unchanged"
    say(f"{'Dry run: ' * dry_run}{counts}.")
    if result.redacted:
        say(
            f"What looked like a secret was redacted in: {', '.join(result.redacted)}.", fg="yellow"
        )
    for skipped in result.skipped:
        say(f"Skipped {skipped.row}: {skipped.reason}", fg="yellow")
