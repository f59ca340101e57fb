import click

from hardway.accounts import local_session
from hardway.cli.commands.model._dialogue import Asker, asking, offer_values
from hardway.cli.options import entry_ids
from hardway.study.mistakes.mistake import Mistake
from hardway.study.tutor import form_drafts


@click.command("read")
@click.argument("mistake")
@asking
def command(asker: Asker, mistake: str) -> None:
    """Read a mistake's photos, with a model that can see."""
    [entry_id] = entry_ids([mistake])
    with local_session() as session:
        photos = Mistake.load(session, entry_id).photos
        request = form_drafts.reading(session, photos)
    offer_values(asker, entry_id, asker.draft(request))
