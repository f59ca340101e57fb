import os
from dataclasses import replace

import click

from hardway.agents.shelves import Project
from hardway.base.errors import HardwayError
from hardway.cli import standard_input
from hardway.cli.commands.agent._options import with_project
from hardway.cli.output import counted, json_option, print_outcome


@click.command("sync")
@click.argument("url", required=False)
@click.option("--token", help="An API token. Default: $HARDWAY_TOKEN, or you are asked.")
@click.option("--book", "names", multiple=True, help="Only this book of lessons; repeat it.")
@click.option("--allow-http", is_flag=True, help="Send the token unencrypted over the network.")
@click.option("--forget", is_flag=True, help="Remove the copied lessons and the token.")
@json_option
@with_project
def command(
    project: Project,
    url: str | None,
    token: str | None,
    names: tuple[str, ...],
    allow_http: bool,
    forget: bool,
    as_json: bool,
) -> None:
    """Copy a team's lessons from its server, for this project.

    With no URL, the last sync is repeated.
    """
    from hardway.app.reuse import team_server, team_sync

    if forget:
        if url or token or names:
            raise click.UsageError("Give --forget alone.")
        team_sync.forget(project)
        print_outcome({"forgotten": True}, "Removed the team's lessons and the token.", as_json)
        return
    wanted = (
        team_sync.Subscription(team_server.address(url)) if url else team_sync.remembered(project)
    )
    if wanted is None:
        raise HardwayError("Nothing has been synced here yet; give the server's URL.")
    from_environment = os.environ.get("HARDWAY_TOKEN", "").strip()
    if not (token or wanted.token or from_environment):
        token = standard_input.read_secret(f"API token for {wanted.url}")
    wanted = replace(
        wanted, token=(token or wanted.token).strip(), allow_http=allow_http or wanted.allow_http
    )
    synced = team_sync.sync(project, wanted, wanted.token or from_environment, names)
    if synced.books_gone:
        click.echo(
            f"Left out {counted(synced.books_gone, 'book')} that the server no longer shows.",
            err=True,
        )
    lessons, books = counted(synced.lessons, "lesson"), counted(len(synced.books), "book")
    print_outcome(
        {"url": wanted.url, **vars(synced)},
        f"Copied {lessons} from {books} at {wanted.url}.",
        as_json,
    )
