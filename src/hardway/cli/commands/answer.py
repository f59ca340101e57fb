import click

from hardway.accounts import local_session
from hardway.cli.output import json_option, print_json, say
from hardway.collection import cards, store
from hardway.study.answers import GRADES, Answer, answer


@click.command("answer")
@click.argument("name", metavar="ID")
@click.argument("grade", type=click.Choice(list(GRADES), case_sensitive=False))
@click.option("--typed", default="", help="What you answered, to keep with the review.")
@json_option
def command(name: str, grade: str, typed: str, as_json: bool) -> None:
    """Record an answer to a card, or to an entry with one card."""
    with local_session() as session:
        card = store.get_card(session, name)
        schedule = answer(session, Answer(card, GRADES[grade], typed=typed))
    due = schedule.due(session.today)
    if as_json:
        ids = {"id": cards.card_name(card), "entry": cards.entry_of(card)}
        print_json(ids | schedule.as_json(session.today))
    else:
        say(f"Next due on {due}." if due else "Mastered.")
