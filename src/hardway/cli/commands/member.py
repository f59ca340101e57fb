from pathlib import Path

import click

from hardway.accounts import local_session, members, roster, users
from hardway.accounts.access import Role
from hardway.cli import standard_input
from hardway.cli.output import counted, json_option, print_json, print_outcome, print_table
from hardway.entries.books import Library

_role_option = click.option(
    "--role",
    type=click.Choice([role.word for role in Role]),
    default=Role.READER.word,
    show_default=True,
    help="What they may do.",
)


@click.group("member")
def command() -> None:
    """Share a book with people who have an account.

    A role reaches every book inside it.
    """


@command.command("list")
@click.argument("book")
@json_option
def list_(book: str, as_json: bool) -> None:
    """List a book's members."""
    with local_session() as session:
        found = members.of_book(session, Library(session).one_named(book).id)
    if as_json:
        print_json([member.as_json() for member in found])
    else:
        print_table(
            ["Name", "Role"], ((member.name or "You", member.role.word) for member in found)
        )


@command.command()
@click.argument("book")
@click.argument("name")
@_role_option
@json_option
def add(book: str, name: str, role: str, as_json: bool) -> None:
    """Add a member, or change a member's role."""
    with local_session() as session:
        shared, user = Library(session).one_named(book), users.named(session.db, name)
        member = members.grant(session, shared.id, user, Role.of(role))
    print_outcome(member.as_json(), f"{member.name} is now {shared.path}'s {role}.", as_json)


@command.command("import")
@click.argument("book")
@click.argument("file", type=click.Path(path_type=Path))
@_role_option
@standard_input.encoding_option
@json_option
def import_(book: str, file: Path, role: str, encoding: str | None, as_json: bool) -> None:
    """Add several members, named one on each line of FILE. No one's role is lowered."""
    people = roster.read(standard_input.read_text(file, encoding))
    with local_session() as session:
        shared = Library(session).one_named(book)
        added = roster.share(session, shared.id, people, Role.of(role))
    print_outcome(
        [member.as_json() for member in added],
        f"{shared.path} is shared with {counted(len(added), 'person', 'people')}.",
        as_json,
    )


@command.command()
@click.argument("book")
@click.argument("name")
@json_option
def rm(book: str, name: str, as_json: bool) -> None:
    """Remove a member. Their reviews are kept, in case they come back."""
    with local_session() as session:
        shared = Library(session).one_named(book)
        member = members.remove(session, shared.id, users.named(session.db, name).id)
    print_outcome(member.as_json(), f"Removed {member.name} from {shared.path}.", as_json)


@command.command()
@click.argument("book")
@json_option
def leave(book: str, as_json: bool) -> None:
    """Leave a book. Only one of its owners can bring you back."""
    with local_session() as session:
        shared = Library(session).one_named(book)
        member = members.remove(session, shared.id, session.user.id)
    print_outcome(member.as_json(), f"You left {shared.path}.", as_json)
