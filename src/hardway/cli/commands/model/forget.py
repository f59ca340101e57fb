import click

from hardway.accounts import local_session
from hardway.cli.options import COUNT
from hardway.cli.output import say
from hardway.study.tutor import notes


@click.command("forget")
@click.argument("note", type=COUNT)
def command(note: int) -> None:
    """Remove a kept explanation or question. `hardway undo` brings it back."""
    with local_session() as session:
        notes.remove(session, note)
    say(f"Removed note {note}.")
