from typing import Any

import click

from hardway.agents import shelf_writer
from hardway.agents.reports import View
from hardway.cli.commands.agent._options import reporting


@click.command("bootstrap")
@reporting
def command(view: View) -> dict[str, Any]:
    """Make the shelves' folders. The first archive does this too."""
    shelf_writer.bootstrap(view.project, view.shelves())
    return {shelf.scope: {"base": shelf.base} for shelf in view.shelves()}
