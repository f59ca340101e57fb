from typing import Any

import click

from hardway.accounts import local_session
from hardway.assistant import settings
from hardway.cli import standard_input
from hardway.cli.commands.model._status import print_status
from hardway.cli.output import json_option


@click.command("set")
@click.option("--url", help="Such as http://localhost:11434/v1. A new one forgets the key.")
@click.option("--name", help="The model, as its server lists it.")
@click.option(
    "--ask-key/--no-key",
    default=None,
    help="Type the API key unseen, or pipe it in; or forget it.",
)
@click.option("--vision/--no-vision", default=None, help="Whether to send it photos.")
@click.option("--everyone/--operators-only", default=None, help="Who may ask it, on a team server.")
@click.option("--timeout", type=int, help="Seconds to wait for a reply; 120 at first.")
@click.option("--context", type=int, help="Tokens that the server allows; 4096 at first.")
@json_option
def command(ask_key: bool | None, as_json: bool, **values: Any) -> None:
    """Choose the model, or change its settings. Nothing is sent."""
    if ask_key is not None:
        values["key"] = standard_input.read_secret("API key") if ask_key else ""
    with local_session() as session:
        settings.change(session, **values)
        print_status(settings.status(session), as_json)
