import click

from hardway.accounts import local_session
from hardway.cli.options import entry_ids
from hardway.cli.output import json_option, print_json, say
from hardway.study.tutor import notes


@click.command("notes")
@click.argument("mistake")
@json_option
def command(mistake: str, as_json: bool) -> None:
    """List a mistake's kept explanations and similar questions."""
    with local_session() as session:
        kept = notes.of_mistake(session, *entry_ids([mistake]))
    if as_json:
        print_json(kept)
        return
    for note in kept:
        say(f"Note {note.id}, {note.kind}, model-written by {note.model}", bold=True)
        if isinstance(note, notes.KeptQuestion):
            texts = [note.question, note.solution, note.answer]
        else:
            texts = [note.working, note.explanation]
        say("\n".join(filter(None, texts)) + "\n")
    if not kept:
        say("Nothing is kept with this mistake.")
