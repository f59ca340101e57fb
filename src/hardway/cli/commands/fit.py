import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import json_option, print_json, say
from hardway.plan.fit import fit


@click.command("fit")
@options.book_option
@click.option("--dry-run", is_flag=True, help="Report, and keep nothing.")
@json_option
def command(book: str | None, dry_run: bool, as_json: bool) -> None:
    """Fit FSRS to your own reviews.

    The parameters are fitted on your earlier reviews, and kept if they predict the latest fifth
    better. It needs the extra `fit`.
    """
    with local_session() as session:
        fits = fit(session, options.book_ids(session, book), keep=not dry_run)
    if as_json:
        print_json(fits)
        return
    for each in fits:
        say(f"{each.book}: {each.verdict}")
