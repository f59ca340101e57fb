"""`token` and `device`, which differ only in how one is added."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from hardway.accounts import Session, credentials, links, local_session, location, users
from hardway.accounts.credentials import BROWSERS, Kind
from hardway.cli.output import json_option, print_json, print_outcome, print_table, say

_user_option = click.option("--user", metavar="NAME", help="Whose. Default: the first owner's.")


@contextmanager
def _session_of(name: str | None) -> Iterator[Session]:
    with local_session() as session:
        yield Session(session.db, users.named(session.db, name)) if name else session


def _group(name: str, *kinds: Kind, about: str, on_list: str, on_revoke: str) -> click.Group:
    group = click.Group(name, help=about)

    @group.command("list", help=on_list)
    @_user_option
    @json_option
    def list_(user: str | None, as_json: bool) -> None:
        with _session_of(user) as session:
            held = credentials.held(session, *kinds)
        if as_json:
            print_json(held)
        elif held:
            rows = (
                [x.id, x.label]
                + [
                    at and credentials.day_of(session, at)
                    for at in (x.created, x.last_used, x.expires)
                ]
                for x in held
            )
            print_table(["Id", "Name", "Added", "Last used", "Expires"], rows)
        else:
            say("There are none.")

    @group.command(help=on_revoke)
    @click.argument("credential_id", metavar="ID", type=int)
    @_user_option
    @json_option
    def revoke(credential_id: int, user: str | None, as_json: bool) -> None:
        with _session_of(user) as session:
            revoked = credentials.revoke(session, credential_id, *kinds)
        print_outcome(revoked, f"Revoked {revoked.label or revoked.id}.", as_json)

    return group


tokens = _group(
    "token",
    Kind.TOKEN,
    about="Make and revoke API tokens, for programs on a shared server.",
    on_list="List tokens.",
    on_revoke="Stop a token from working, at once and for good.",
)
devices = _group(
    "device",
    *BROWSERS,
    about="Pair and revoke phones and browsers, for `serve --lan`.",
    on_list="List paired devices, and browsers that are logged in.",
    on_revoke="Shut a device out, at once.",
)


@tokens.command("add")
@click.argument("label")
@click.option("--days", type=int, help="Default: until it is revoked.")
@_user_option
@json_option
def add_token(label: str, days: int | None, user: str | None, as_json: bool) -> None:
    """Print a new token, for `Authorization: Bearer`. LABEL says what it is for."""
    with _session_of(user) as session:
        token = credentials.add_token(session, label, days)
    if as_json:
        print_json(token)
    else:
        click.echo(token.token)
        click.echo("Keep it now: it cannot be shown again.", err=True)


@devices.command("add")
@click.option("--trusted", is_flag=True, help="Also allow it backups, agent memory and devices.")
@click.option("--url", help="The server's address. Default: HARDWAY_URL, or where it last ran.")
@_user_option
@json_option
def add_device(trusted: bool, url: str | None, user: str | None, as_json: bool) -> None:
    """Print a QR code that pairs one device within ten minutes."""
    with _session_of(user) as session:
        pairing = links.add_pairing(session, location.known_url(session.db, url), trusted=trusted)
    if as_json:
        print_json(pairing)
    else:
        click.echo(links.qr_code(pairing.link))
        say(f"Scan this, or open {pairing.link}\nIt works once, for ten minutes.")
