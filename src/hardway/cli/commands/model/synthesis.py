import click

from hardway.accounts import local_session
from hardway.cli.commands.model._dialogue import Asker, asking, language
from hardway.cli.options import COUNT
from hardway.cli.output import counted, say
from hardway.lessons.milestones import live_synthesis, synthesis
from hardway.lessons.milestones.synthesis import Claim


@click.command("synthesis")
@click.argument("milestone", type=COUNT)
@asking
def command(asker: Asker, milestone: int) -> None:
    """Draft a cited synthesis of a milestone's queue."""
    with local_session() as session:
        request = live_synthesis.request(session, milestone, language(session))
    draft = asker.draft(request)
    claims = [Claim(each.text, each.lesson, each.passage) for each in draft.claims]
    for claim in claims:
        say(f"- {claim.text} [{claim.lesson}, passage {claim.passage}]")
    if draft.dropped:
        say(
            f"Dropped {counted(draft.dropped, 'claim')} without a sound citation or form.",
            dim=True,
        )
    if draft.left_out:
        say(f"Not sent: {counted(draft.left_out, 'queued lesson')}.", dim=True)
    if asker.accepts("Record it?"):
        with local_session() as session:
            synthesis.record(
                session, milestone, draft.model, claims, model_written=True, seen=draft.seen
            )
        say("Recorded, and marked as model-written.")
