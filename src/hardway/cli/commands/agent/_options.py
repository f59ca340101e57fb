"""The flags that `hardway agent` commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from hardway.agents.shelves import find_project, project_at

Command = Callable[..., None]

_PLACES = (
    click.option(
        "--project-root",
        type=click.Path(exists=True, file_okay=False),
        help="The project. Default: the one that holds this folder.",
    ),
    click.option(
        "--global-root",
        type=click.Path(file_okay=False),
        help="The global shelf. Default: the one in the data folder.",
    ),
)


def with_project(function: Command) -> Command:
    """Passes the project as the first argument."""

    @functools.wraps(function)
    def run(project_root: str | None, global_root: str | None, **options: Any) -> None:
        locate = project_at if project_root else find_project
        function(locate(project_root or ".", global_root), **options)

    return functools.reduce(lambda command, option: option(command), _PLACES, run)
