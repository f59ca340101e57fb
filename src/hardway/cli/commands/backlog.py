import click

from hardway.accounts import local_session
from hardway.cli.output import counted, json_option, print_json, say
from hardway.plan.ahead import backlog


@click.command("backlog")
@click.option("--spread", is_flag=True, help="Do it. Without this, only show what would happen.")
@json_option
def command(spread: bool, as_json: bool) -> None:
    """Spread what is due over the coming days.

    Each day fits your minutes, and the most valuable cards go first.
    """
    with local_session() as session:
        found = backlog.spread(session) if spread else backlog.preview(session)
    later = sum(each.cards for each in found.days if each.date > session.today)
    if as_json:
        print_json(found)
    elif not later:
        say("There is no backlog: what is due fits into today.")
    else:
        say(
            f"{'Moved' if spread else 'Would move'} {later:,} of "
            f"{counted(found.cards, 'due card')} to the days up to {found.days[-1].date}."
        )
        say("`hardway undo` takes it back." if spread else "Add --spread to do it.", dim=True)
