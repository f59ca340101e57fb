from collections.abc import Iterable

import click

from hardway.accounts import local_session
from hardway.cli import options
from hardway.cli.output import counted, json_option, print_json, print_table, say
from hardway.collection.text import first_line
from hardway.study.progress import activity, hardest, recall, recurrence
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
        print_json(report.as_json())
    elif not (report.counts.total or report.activity.reviews):
        say("Nothing to measure yet; start with `hardway mistake add` or `hardway card add`.")
    else:
        if report.recurrence:
            _print_recurrence(report.recurrence)
        _print_figures(report)
        if report.hardest:
            _print_hardest(report.hardest)


def _print_recurrence(recurred: recurrence.Recurrence) -> None:
    if not recurred.overall.whole:
        say(f"Recurred   no mistake has come back in {recurrence.WEEKS} weeks\n")
        return
    overall = _share(recurred.overall)
    say(
        f"Recurred   {overall} of the mistakes that came back in {recurrence.WEEKS} weeks",
        bold=True,
    )
    _print_shares((f"week of {day}", share) for day, share in recurred.by_week.items())
    _print_shares((name or "no type", share) for name, share in recurred.by_type.items())
    say()


def _print_shares(shares: Iterable[tuple[str, Share]]) -> None:
    for label, share in shares:
        if share.whole:
            say(f"  {label:<20}{_share(share)}")


def _print_figures(report: Progress) -> None:
    done = report.activity
    week = list(report.forecast.items())[1:7]
    say(f"Due today  {report.counts.due:,}", bold=True)
    say("Then       " + ", ".join(f"{day:%a} {count:,}" for day, count in week))
    say(f"Streak     {counted(done.streak, 'day')} (longest {done.longest_streak:,})")
    say(f"Reviews    {sum(done.reviews_by_day.values()):,} in {activity.LOOK_BACK_DAYS} days")
    if report.retention.whole:
        say(f"Retention  {_share(report.retention)} in {activity.RETENTION_DAYS} days")
    if report.recall:
        now, *_, later = report.recall.by_day.values()
        say(
            f"Recall     about {now:.0%} now, {later:.0%} after {recall.DAYS_AHEAD} days "
            f"without study (target {report.recall.target:.0%})"
        )


def _print_hardest(cards: list[hardest.HardCard]) -> None:
    say(f"\nHardest in {hardest.RECENT_DAYS} days", bold=True)
    print_table(
        ["Card", "Forgotten", "Question"],
        (
            (c["id"], f"{c['lapses']} of {c['tests']}", first_line(c["question"] or "(photo)", 60))
            for c in map(hardest.HardCard.as_json, cards)
        ),
    )


def _share(share: Share) -> str:
    counts = f"{share.part:,} of {share.whole:,}"
    return counts if share.percent is None else f"{share.percent}% ({counts})"
