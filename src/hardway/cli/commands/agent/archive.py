import sys
from pathlib import Path
from typing import Any

import click

from hardway.agents import payload, reports
from hardway.agents.archive import archive
from hardway.cli import standard_input
from hardway.cli.commands.agent._options import reporting, session_option


@click.command("archive")
@click.option("--payload-file", type=click.Path(path_type=Path), help="A JSON file.")
@click.option("--payload", "inline", metavar="JSON", help="The JSON itself.")
@click.option("--payload-stdin", is_flag=True, help="Read the JSON from standard input.")
@click.option(
    "--entry-type",
    type=click.Choice(["mistake", "note"], case_sensitive=False),
    help="A correction or a note.",
)
@session_option
@reporting
def command(
    view: reports.View,
    payload_file: Path | None,
    inline: str | None,
    payload_stdin: bool,
    entry_type: str | None,
    session: str,
) -> dict[str, Any]:
    """Keep a correction or a note.

    With no case open, a title and a summary are enough. An open case needs the user's confirmation.
    """
    if (payload_file is not None) + (inline is not None) + payload_stdin != 1:
        raise click.UsageError("Give one of --payload-file, --payload and --payload-stdin.")
    if inline is None:
        inline = standard_input.read_text(payload_file or sys.stdin.buffer)
    given = payload.loads(inline)
    # "both" is the flag's default in MistakebookSkill, where the payload then decides.
    scope = view.only if view.only != "both" or not given.get("scopeDecision") else ""
    flags = {"entryType": entry_type, "scopeDecision": scope, "host": view.host}
    given |= {key: value for key, value in flags.items() if value}
    return reports.archived(archive(view.project, given, session))
