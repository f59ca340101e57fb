import click

from hardway.accounts import local_session
from hardway.app.demo import sample
from hardway.cli.output import json_option, print_json, say


@click.command("demo")
@click.option("--remove", is_flag=True, help="Remove the sample, and nothing of your own.")
@json_option
def command(remove: bool, as_json: bool) -> None:
    """Load a fictional sample for every part of Hardway."""
    with local_session() as session:
        result = sample.remove(session) if remove else sample.load(session)
    if as_json:
        print_json(result)
    elif remove:
        say("Removed the sample." if result.changed else "The sample is not loaded.")
    else:
        say("Loaded the sample." if result.changed else "The sample is loaded already.", bold=True)
        say("It is fictional: a learner's mistakes and deck, a rail programme's lessons and")
        say(f"milestones, and an agent's corrections in {result.agent_project}.")
        say("\nLook around with `hardway serve`, `hardway due` or `hardway milestone list`.")
        say("`hardway demo --remove` takes it out again.")
