import os

import click

from hardway.agents.hosts import install, layout
from hardway.cli.commands.agent.hosts import carry_out, dry_run_option, host_option
from hardway.cli.output import json_option, say

everywhere_option = click.option(
    "--everywhere", is_flag=True, help="For all your folders. Default: only this one."
)


@click.group("tutor")
def command() -> None:
    """Let an assistant log your mistakes and quiz you."""


@command.command("install")
@host_option
@everywhere_option
@dry_run_option
@json_option
def install_(hosts: tuple[str, ...], everywhere: bool, dry_run: bool, as_json: bool) -> None:
    """Add the tutor's skill and tools to each assistant found here."""
    chosen = layout.chosen(hosts, os.getcwd())
    carry_out(install.plan_tutor(chosen, None if everywhere else os.getcwd()), dry_run, as_json)
    if not as_json and not dry_run:
        say("\nStart a new conversation there, and say what you got wrong.")


@command.command()
@host_option
@everywhere_option
@dry_run_option
@json_option
def uninstall(hosts: tuple[str, ...], everywhere: bool, dry_run: bool, as_json: bool) -> None:
    """Remove what install added."""
    root = None if everywhere else os.getcwd()
    changes = install.plan_tutor(list(dict.fromkeys(hosts or layout.NAMES)), root, wanted=False)
    carry_out(changes, dry_run, as_json)
