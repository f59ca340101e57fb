"""Choosing the model."""

from typing import Any

import click

from hardway.accounts import local_session
from hardway.assistant import settings
from hardway.cli import standard_input
from hardway.cli.output import json_option, print_json, say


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
def set_(ask_key: bool | None, as_json: bool, **values: Any) -> None:
    """Choose the model, or change its settings. Nothing is sent."""
    if ask_key is not None:
        values["key"] = standard_input.read_secret("API key") if ask_key else ""
    with local_session() as session:
        _print_status(settings.change(session, **values), as_json)


@click.command("show")
@json_option
def show(as_json: bool) -> None:
    """Show which model is set up, but never its key."""
    with local_session() as session:
        _print_status(settings.status(session), as_json)


@click.command("off")
def off() -> None:
    """Forget the model and its key. Accepted drafts stay."""
    with local_session() as session:
        settings.turn_off(session)
    say("The model is off.")


def _print_status(status: settings.Status, as_json: bool) -> None:
    if as_json:
        print_json(status)
    elif not isinstance(status, settings.ModelStatus):
        say("No model is set up, and nothing is sent anywhere.")
    else:
        origin = ", set by the environment" if status.from_environment else ""
        say(f"{status.name} at {status.url}{origin}", bold=True)
        say(f"Key       {'set' if status.has_key else 'none'}")
        say(f"Photos    {'sent' if status.vision else 'not sent'}")
        say(f"Open to   {'everyone' if status.everyone else 'operators'}")
        say(f"Time-out  {status.timeout} s")
        say(f"Context   {status.context:,} tokens")
