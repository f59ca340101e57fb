import click

from hardway.agents import catalog
from hardway.agents.shelves import Project
from hardway.cli.commands.agent._options import with_project
from hardway.cli.output import json_option, print_outcome


@click.command("retire")
@click.argument("entry_id", metavar="ID")
@click.option("--reason", default="", help="Why; it is written in the entry's file.")
@click.option("--undo", is_flag=True, help="Bring a retired entry back into use.")
@json_option
@with_project
def command(project: Project, entry_id: str, reason: str, undo: bool, as_json: bool) -> None:
    """Stop bringing an entry back. Its file stays."""
    found = (
        catalog.restore(project, entry_id) if undo else catalog.retire(project, entry_id, reason)
    )
    report = found.listed.as_json()
    told = f"{'Back in use' if undo else 'Retired'}: {found.entry.title}"
    if found.redacted:
        report["redacted"] = found.redacted
        told += (
            f"\nPart of the reason looked like a secret, and was redacted: {found.entry.retired}"
        )
    print_outcome(report, told, as_json)
