from datetime import date, timedelta
from pathlib import Path
from typing import Any

import click

from hardway.accounts import Session, local_session
from hardway.app.reuse import views
from hardway.base.language import LANGUAGES, Translator
from hardway.cli import options
from hardway.cli.output import json_option, print_json, say
from hardway.collection import store
from hardway.collection.headline import short_title
from hardway.plan import skills
from hardway.plan.review import acceptance, history_file, report
from hardway.plan.review.sentences import ACTION_NAMES, rating

# How many are printed; --json has them all.
_ITEMS = {"items_to_retire": 12, "items_to_add": 5}


@click.command("week")
@click.option("--from", "file", type=Path, help="Review another app's JSON; nothing is stored.")
@click.option("--lang", type=click.Choice(list(LANGUAGES)), help="Default: your language.")
@options.day_option("--ending", help="An earlier week's last day.")
@click.option("--ago", type=click.IntRange(0, 2000), help="That many weeks before this one.")
@click.option("--accept", is_flag=True, help="Let it change next week's plan. Undo takes it back.")
@click.option("--retire", multiple=True, metavar="ID", help="With --accept: a mastered flashcard.")
@json_option
def command(
    file: Path | None,
    lang: str | None,
    ending: date | None,
    ago: int | None,
    accept: bool,
    retire: tuple[str, ...],
    as_json: bool,
) -> None:
    """Review the last seven study days, and plan the next."""
    if sum(map(bool, (file, ending, ago, accept))) > 1:
        raise click.UsageError("Give only one of --from, --ending, --ago and --accept.")
    if retire and not accept:
        raise click.UsageError("--retire needs --accept.")
    if file:
        words = Translator(lang or "en")
        data = report.review(history_file.read(file)).as_json(words)
        titles = {}  # the ids are the other app's
    else:
        with local_session() as session:
            words = Translator(lang or session.user.language or "en")
            if accept:
                accepted, retired = acceptance.accept(session, options.entry_ids(retire))
                data = accepted.as_json(words) | {"retired": retired}
            else:
                last_day = ending or session.today - timedelta(weeks=ago or 0)
                data = acceptance.review(session, last_day).as_json(words)
            titles = _titles(session, data)
    if as_json:
        print_json(data)
    else:
        _say(words, data, titles)


def _titles(session: Session, data: dict[str, Any]) -> dict[int, str]:
    listed = dict.fromkeys(item for key, most in _ITEMS.items() for item in data[key][:most])
    return {
        each.id: f"{short_title(each.title, each.text_format)} ({each.book})"
        for each in views.summaries(session, store.load(session, listed))
    }


def _say(words: Translator, data: dict[str, Any], titles: dict[int, str]) -> None:
    _ = words.gettext
    if data["first_day"]:
        say(f"{words.day(data['first_day'])} – {words.day(data['last_day'])}", bold=True)
    say(data["summary"])
    if data["completion_rate"] is not None or data["average_self_rating"] is not None:
        say("")
    change = data["change"] or {}
    if (rate := data["completion_rate"]) is not None:
        moved = f" ({by:+.0%})" if (by := change.get("completion_rate")) else ""
        say(f"{_('Tasks completed')}: {rate:.0%}{moved}")
    if (mean := data["average_self_rating"]) is not None:
        moved = f" ({by:+.1f})" if (by := change.get("average_self_rating")) else ""
        say(f"{_('Mean rating')}: {rating(mean)}{moved}")
    for title, areas in (
        ("Weak areas", data["weak_areas"]),
        ("Strong areas", data["strong_areas"]),
    ):
        if areas:
            say(f"\n{_(title)}", bold=True)
        for area in areas:
            say(
                f"  {skills.shown(words, area['area'])} [{_(ACTION_NAMES[area['action']])}] {area['evidence']}"
            )
    say(f"\n{_('Next week')}", bold=True)
    for each in data["focus"]:
        say(f"  {each['advice']}")
    if (changes := data["plan_changes"]) is not None:
        say(f"\n{_('What accepting changes')}", bold=True)
        for line in changes or [_("Nothing in the plan needs to change.")]:
            say(f"  {line}")
    _say_items(words, data, titles)
    if "retired" in data:
        say("\n" + _("Accepted."))


def _say_items(words: Translator, data: dict[str, Any], titles: dict[int, str]) -> None:
    _ = words.gettext
    for title, key in (("To retire", "items_to_retire"), ("To add", "items_to_add")):
        shown = data[key][: _ITEMS[key]]
        if shown:
            say(f"\n{_(title)}", bold=True)
        for item in shown:
            say(f"  {item:<4} {titles.get(item, '')}".rstrip())
        if more := len(data[key]) - len(shown):
            say("  " + _("{n} more", n=f"{more:,}"), dim=True)
