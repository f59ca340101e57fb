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
        days = backlog.spread(session) if spread else backlog.preview(session)
    later = sum(cards for day, cards in days.items() if day > session.today)
    if as_json:
        listed = [{"date": day, "cards": cards} for day, cards in days.items()]
        print_json({"cards": sum(days.values()), "moved": later if spread else 0, "days": listed})
    elif not later:
        say("There is no backlog: what is due fits into today.")
    else:
        say(
            f"{'Moved' if spread else 'Would move'} {later:,} of "
            f"{counted(sum(days.values()), 'due card')} to the days up to {max(days)}."
        )
        say("`hardway undo` takes it back." if spread else "Add --spread to do it.", dim=True)
