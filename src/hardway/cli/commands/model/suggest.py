import click

from hardway.accounts import local_session
from hardway.cli.commands.model._dialogue import Asker, asking, language, offer_values
from hardway.cli.options import entry_ids
from hardway.cli.output import say
from hardway.study.mistakes.mistake import Mistake
from hardway.study.tutor import form_drafts


@click.command("suggest")
@click.argument("mistake")
@asking
def command(asker: Asker, mistake: str) -> None:
    """Suggest a mistake's error type and tags."""
    [entry_id] = entry_ids([mistake])
    with local_session() as session:
        written = Mistake.load(session, entry_id)
        request = form_drafts.sorting(session, written, language(session))
    draft = asker.draft(request)
    say(draft["reason"])
    offer_values(asker, entry_id, draft)
