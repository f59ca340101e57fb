import click

from hardway.accounts import credentials, links, location
from hardway.accounts.credentials import BROWSERS
from hardway.cli.accounts import (
    print_credentials,
    print_revoked,
    session_of,
    url_option,
    user_option,
)
from hardway.cli.output import json_option, print_json, say


@click.group("device")
def command() -> None:
    """Pair and revoke phones and browsers, for `serve --lan`."""


@command.command()
@click.option("--trusted", is_flag=True, help="Also allow it backups, agent memory and devices.")
@url_option
@user_option
@json_option
def add(trusted: bool, url: str | None, user: str | None, as_json: bool) -> None:
    """Print a QR code that pairs one device within ten minutes."""
    with session_of(user) as session:
        pairing = links.add_pairing(session, location.known_url(session.db, url), trusted=trusted)
    if as_json:
        print_json(pairing)
    else:
        click.echo(links.qr_code(pairing.link))
        say(f"Scan this, or open {pairing.link}\nIt works once, for ten minutes.")


@command.command("list")
@user_option
@json_option
def list_(user: str | None, as_json: bool) -> None:
    """List paired devices, and browsers that are logged in."""
    with session_of(user) as session:
        print_credentials(session, credentials.held(session, *BROWSERS), as_json)


@command.command()
@click.argument("device_id", metavar="ID", type=int)
@user_option
@json_option
def revoke(device_id: int, user: str | None, as_json: bool) -> None:
    """Shut a device out, at once."""
    with session_of(user) as session:
        print_revoked(credentials.revoke(session, device_id, *BROWSERS), as_json)
