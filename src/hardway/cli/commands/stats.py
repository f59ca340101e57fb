import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import counted, json_option, print_json, say
from hardway.study import stats


@click.command("stats")
@options.book_option
@json_option
def command(book: str | None, as_json: bool) -> None:
    """Count entries, reviews and what is due."""
    with local_session() as session:
        totals = stats.totals(session, options.book_ids(session, book))
    if as_json:
        print_json(totals)
        return
    cards, mistakes = counted(totals.cards, "card"), totals.mistakes
    say(f"Due today  {totals.due:,}", bold=True)
    say(f"Streak     {counted(totals.streak, 'day')}")
    say(f"Reviews    {totals.reviews:,} ({totals.reviews_today:,} today)")
    say(f"Entries    {totals.entries:,} ({cards}, {totals.media:,} media)")
    if mistakes.total:
        say(f"Mistakes   {mistakes.total:,} ({mistakes.mastered:,} mastered)")
        for label, counts in (("subject", mistakes.by_subject), ("type", mistakes.by_type)):
            say(f"  {label:<9}" + ", ".join(f"{name} {n:,}" for name, n in counts.items()))
