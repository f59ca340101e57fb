from datetime import date

import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import json_option, print_json, say
from hardway.plan.ahead import pauses


@click.command("pause")
@options.day_option("--until", help="The last day off.")
@options.day_option("--from", "first", help="Default: today.")
@click.option("--end", is_flag=True, help="Come back now, or cancel a pause that is booked.")
@json_option
def command(until: date | None, first: date | None, end: bool, as_json: bool) -> None:
    """Take days off. The streak waits, and their cards are spread over the days after."""
    if (first and not until) or (end and until):
        raise click.UsageError("Give --until, with or without --from; or --end alone.")
    with local_session() as session:
        if until:
            pauses.start(session, until, first)
        elif end:
            pauses.end(session)
        pause = pauses.coming(session)
    if as_json:
        print_json(pauses.Booked(pause))
    elif pause:
        say(f"Paused from {pause.first_day} to {pause.last_day}.")
    else:
        say("The pause is over." if end else "No pause is set; --until YYYY-MM-DD sets one.")
