from collections.abc import Iterable

import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import counted, json_option, print_json, print_table, say
from hardway.collection.text import first_line
from hardway.study.progress import hardest, recall, recurrence
from hardway.study.progress.report import Progress, progress
from hardway.study.progress.share import Share


@click.command("progress")
@options.book_option
@json_option
def command(book: str | None, as_json: bool) -> None:
    """Show what is coming, what you remember and what still recurs."""
    with local_session() as session:
        report = progress(session, options.book_ids(session, book))
    if as_json:
        print_json(report)
    elif not (report.cards or report.reviews):
        say("Nothing to measure yet; start with `hardway mistake add` or `hardway card add`.")
    else:
        if report.recurrence:
            _print_recurrence(report.recurrence)
        _print_figures(report)
        if report.hardest:
            _print_hardest(report.hardest)


def _print_recurrence(recurred: recurrence.Recurrence) -> None:
    if not recurred.of:
        say(f"Recurred   no mistake has come back in {recurrence.WEEKS} weeks\n")
        return
    overall = _share(recurred)
    say(
        f"Recurred   {overall} of the mistakes that came back in {recurrence.WEEKS} weeks",
        bold=True,
    )
    _print_shares((f"week of {week.start}", week) for week in recurred.weeks)
    _print_shares((each.type or "no type", each) for each in recurred.types)
    say()


def _print_shares(shares: Iterable[tuple[str, Share]]) -> None:
    for label, share in shares:
        if share.of:
            say(f"  {label:<20}{_share(share)}")


def _print_figures(report: Progress) -> None:
    say(f"Due today  {report.due:,}", bold=True)
    say("Then       " + ", ".join(f"{each.day:%a} {each.due:,}" for each in report.forecast[1:7]))
    say(f"Streak     {counted(report.streak, 'day')} (longest {report.longest_streak:,})")
    say(f"Reviews    {report.recent_reviews:,} in {len(report.reviews_by_day)} days")
    if report.retention.of:
        say(f"Retention  {_share(report.retention)} in {report.retention.days} days")
    if report.recall:
        now, *_, later = (each.recall for each in report.recall.days)
        say(
            f"Recall     about {now:.0%} now, {later:.0%} after {recall.DAYS_AHEAD} days "
            f"without study (target {report.recall.target:.0%})"
        )


def _print_hardest(cards: list[hardest.HardCard]) -> None:
    say(f"\nHardest in {hardest.RECENT_DAYS} days", bold=True)
    print_table(
        ["Card", "Forgotten", "Question"],
        (
            (c.id, f"{c.lapses} of {c.tests}", first_line(c.question or "(photo)", 60))
            for c in cards
        ),
    )


def _share(share: Share) -> str:
    counts = f"{share.count:,} of {share.of:,}"
    return counts if share.percent is None else f"{share.percent}% ({counts})"
