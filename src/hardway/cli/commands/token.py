import click

from hardway.accounts import credentials
from hardway.accounts.credentials import Kind
from hardway.cli.accounts import print_credentials, print_revoked, session_of, user_option
from hardway.cli.output import json_option, print_json


@click.group("token")
def command() -> None:
    """Make and revoke API tokens, for programs on a shared server."""


@command.command()
@click.argument("label")
@click.option("--days", type=int, help="Default: until it is revoked.")
@user_option
@json_option
def add(label: str, days: int | None, user: str | None, as_json: bool) -> None:
    """Print a new token, for `Authorization: Bearer`. LABEL says what it is for."""
    with session_of(user) as session:
        token = credentials.add_token(session, label, days)
    if as_json:
        print_json(token)
    else:
        click.echo(token.token)
        click.echo("Keep it now: it cannot be shown again.", err=True)


@command.command("list")
@user_option
@json_option
def list_(user: str | None, as_json: bool) -> None:
    """List tokens."""
    with session_of(user) as session:
        print_credentials(session, credentials.held(session, Kind.TOKEN), as_json)


@command.command()
@click.argument("token_id", metavar="ID", type=int)
@user_option
@json_option
def revoke(token_id: int, user: str | None, as_json: bool) -> None:
    """Stop a token from working, at once and for good."""
    with session_of(user) as session:
        print_revoked(credentials.revoke(session, token_id, Kind.TOKEN), as_json)
