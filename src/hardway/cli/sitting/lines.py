"""Reading one line, and the two keys that work at every prompt."""

import sys

import click

from hardway.cli import standard_input


class QuitKey(Exception):  # noqa: N818 - a request, not an error
    """Also raised at the end of input."""


class UndoKey(Exception):  # noqa: N818
    pass


def read_line(prompt: str) -> str:
    click.echo(f"{prompt} ", nl=False)
    raw = standard_input.read_reply()
    if not (raw and sys.stdin.isatty()):
        click.echo()
    line = raw.strip()
    if not raw or line.lower() == "q":
        raise QuitKey
    if line.lower() == "u":
        raise UndoKey
    return line
