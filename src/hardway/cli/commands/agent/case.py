from typing import Any

import click

from hardway.agents import payload
from hardway.agents.cases import agent_moves
from hardway.agents.reports import View
from hardway.cli.commands.agent._options import reporting, session_option


@click.command("case")
@click.argument("action", type=click.Choice(agent_moves.ACTIONS))
@click.option(
    "--entry-type",
    type=click.Choice(["mistake", "note"]),
    default=None,
    help="A correction or a note.",
)
@click.option("--words", default="", help="The user's own words.")
@click.option("--note", default="", help="A candidate note.")
@click.option("--guard", "guards", metavar="JSON", multiple=True, help="A guard to propose.")
@session_option
@reporting
def command(
    view: View,
    action: str,
    entry_type: str | None,
    words: str,
    note: str,
    guards: tuple[str, ...],
    session: str,
) -> dict[str, Any]:
    """Move the correction or note under way."""
    return agent_moves.steer(
        view.project,
        action,
        session,
        entry_type=entry_type or "",
        words=words,
        note=note,
        guards=[payload.loads(guard) for guard in guards],
    )
