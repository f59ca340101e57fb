"""What the `user`, `token` and `device` commands share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from hardway.accounts import Session, local_session, users
from hardway.accounts.credentials import Credential, day_of
from hardway.cli.output import print_json, print_outcome, print_table, say

user_option = click.option("--user", metavar="NAME", help="Whose. Default: the first owner's.")
url_option = click.option(
    "--url", help="The server's address. Default: HARDWAY_URL, or where it last ran."
)


@contextmanager
def session_of(name: str | None) -> Iterator[Session]:
    with local_session() as session:
        yield Session(session.db, users.named(session.db, name)) if name else session


def print_credentials(session: Session, held: Sequence[Credential], as_json: bool) -> None:
    if as_json:
        print_json(held)
    elif held:
        rows = (
            [each.id, each.label]
            + [at and day_of(session, at) for at in (each.created, each.last_used, each.expires)]
            for each in held
        )
        print_table(["Id", "Name", "Added", "Last used", "Expires"], rows)
    else:
        say("There are none.")


def print_revoked(credential: Credential, as_json: bool) -> None:
    print_outcome(credential, f"Revoked {credential.label or credential.id}.", as_json)
