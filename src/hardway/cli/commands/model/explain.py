import click

from hardway.accounts import local_session
from hardway.cli.commands.model._dialogue import Asker, asking, language
from hardway.cli.options import entry_ids
from hardway.cli.output import say
from hardway.study.tutor import explanations, notes


@click.command("explain")
@click.argument("mistake")
@click.option("--working", default="", help="What you wrote; otherwise your latest wrong answer.")
@asking
def command(asker: Asker, mistake: str, working: str) -> None:
    """Explain a mistake from your own working."""
    [entry_id] = entry_ids([mistake])
    with local_session() as session:
        request = explanations.request(session, entry_id, working, language(session))
    draft = asker.draft(request)
    say(draft["explanation"])
    if asker.accepts("Keep it with the mistake?"):
        with local_session() as session:
            note = notes.keep_explanation(
                session, entry_id, draft["model"], draft["working"], draft["explanation"]
            )
        say(f"Kept as note {note.id}.")
