import click

from hardway.accounts import local_session
from hardway.app.reuse import views
from hardway.cli import options
from hardway.cli.entries import print_entry
from hardway.cli.output import json_option


@click.command("show")
@click.argument("name", metavar="ID")
@click.option("--hide-answer", is_flag=True, help="Leave out all that gives the answer away.")
@json_option
def command(name: str, hide_answer: bool, as_json: bool) -> None:
    """Show one entry."""
    with local_session() as session:
        [entry_id] = options.ids_or_labels(session, [name])
        print_entry(views.get(session, entry_id, hide_answer=hide_answer), as_json)
