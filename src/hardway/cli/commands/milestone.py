import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from hardway.accounts import Session, local_session
from hardway.base.language import LANGUAGES, Translator
from hardway.base.limits import LARGEST_ID
from hardway.cli import milestones as printing
from hardway.cli import options
from hardway.cli.options import F
from hardway.cli.output import (
    best_of,
    json_option,
    print_json,
    print_json_list,
    print_outcome,
    print_rows,
)
from hardway.lessons.milestones import actions, brief, queue, store, synthesis
from hardway.lessons.milestones.actions import Status
from hardway.lessons.milestones.review import Review
from hardway.lessons.milestones.synthesis import Claim

_ID = click.IntRange(0, LARGEST_ID)
_milestone = click.argument("milestone_id", metavar="ID", type=_ID)
_lesson = click.argument("lesson")
_output = options.together(
    click.option("--output", "-o", type=Path, help="A file to write. Default: standard output."),
    click.option(
        "--lang",
        type=click.Choice(list(LANGUAGES)),
        help="The language of its fixed words. Default: yours.",
    ),
)


def _described(*, required: bool) -> Callable[[F], F]:
    return options.together(
        click.option("--project", "--book", required=required, help="Its book; made if missing."),
        click.option("--title", required=required, help="The decision or review."),
        options.day_option("--date", "day", required=required, help="When it takes place."),
        click.option("--description", help="Its words find the lessons that may also apply."),
        click.option("--stage", help="Lessons of this stage are queued, if they share a tag."),
        click.option("--tags", multiple=True, help="Separated by commas."),
        options.day_option(
            "--reporting-date", "reporting_day", help="Default: the milestone's date."
        ),
    )


@click.group("milestone")
def command() -> None:
    """Review the lessons that apply to a coming event. LESSON is a label such as L07, or an id."""


@command.command()
@_described(required=True)
@json_option
def add(as_json: bool, **values: Any) -> None:
    """Add a milestone."""
    with local_session() as session:
        printing.saved(Review(session, store.add(session, **values)), "Added", as_json)


@command.command()
@_milestone
@_described(required=False)
@json_option
def edit(milestone_id: int, tags: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Change a milestone. Actions on it go stale, unless only the reporting date changes."""
    with local_session() as session:
        milestone = store.edit(session, milestone_id, tags=tags or None, **values)
        printing.saved(Review(session, milestone), "Saved", as_json)


@command.command()
@_milestone
@json_option
def rm(milestone_id: int, as_json: bool) -> None:
    """Delete a milestone with its actions. `hardway undo` brings it back."""
    with local_session() as session:
        milestone = store.remove(session, milestone_id)
    print_outcome(milestone.as_json(), f"Deleted {milestone.title}.", as_json)


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List milestones, the earliest first."""
    with local_session() as session:
        rows = [Review(session, m).as_json() for m in store.between(session)]
    keys = ["id", "date", "title", "project", "queued", "unreviewed", "stale"]
    print_rows(rows, keys, "No milestones yet; add one with `hardway milestone add`.", as_json)


@command.command()
@_milestone
@json_option
def show(milestone_id: int, as_json: bool) -> None:
    """Show the queue, what may also apply, and the synthesis."""
    with _opened(milestone_id) as (session, review):
        suggestions = queue.may_also_apply(session, review.milestone, review.places)
        recorded = synthesis.latest(session, review)
        if as_json:
            parts = {
                "queue": [item.as_json() for item in review.queued()],
                "may_also_apply": [suggestion.as_json() for suggestion in suggestions],
                "synthesis": recorded and recorded.as_json(),
            }
            print_json(review.as_json() | parts)
        else:
            printing.whole(review, suggestions, recorded, session.today)


@command.command("queue")
@_milestone
@json_option
def queue_(milestone_id: int, as_json: bool) -> None:
    """List the queued lessons. They share its stage and a tag, or are pinned."""
    with _opened(milestone_id) as (session, review):
        if as_json:
            print_json_list(item.as_json() for item in review.queued())
        else:
            printing.queued(review, session.today)


@command.command()
@_milestone
@click.option(
    "--limit", type=click.IntRange(1, 100), default=5, show_default=True, help="At most this many."
)
@json_option
def suggest(milestone_id: int, limit: int, as_json: bool) -> None:
    """List lessons that may also apply. They match the description's words."""
    with _opened(milestone_id) as (session, review):
        found = queue.may_also_apply(session, review.milestone, review.places, limit + 1)
    found = best_of(found, limit)
    if as_json:
        print_json([suggestion.as_json() for suggestion in found])
    else:
        printing.suggested(found)


@command.command()
@_milestone
@_lesson
@json_option
def pin(milestone_id: int, lesson: str, as_json: bool) -> None:
    """Put a lesson in the queue, whatever its stage and tags."""
    with local_session() as session:
        label = queue.pin(session, milestone_id, lesson).lesson.label
    print_outcome({"ref": label, "pinned": True}, f"Pinned {label}.", as_json)


@command.command()
@_milestone
@_lesson
@json_option
def unpin(milestone_id: int, lesson: str, as_json: bool) -> None:
    """Take a pin out."""
    with local_session() as session:
        label = queue.unpin(session, milestone_id, lesson).lesson.label
    print_outcome({"ref": label, "pinned": False}, f"Unpinned {label}.", as_json)


@command.command()
@_milestone
@_lesson
@click.argument("status", type=click.Choice([status.value for status in Status]))
@click.option("--reason", required=True, help="What will be or was done, or why nothing.")
@click.option("--owner", help="Needed for a plan. Default: that of the action before.")
@options.day_option("--due", help="Needed for a plan. Default: that of the action before.")
@click.option("--no-due", is_flag=True, help="Clear the due date of the action before.")
@json_option
def act(milestone_id: int, lesson: str, status: str, as_json: bool, **values: Any) -> None:
    """Record an action on a queued lesson."""
    with local_session() as session:
        action = actions.record(session, milestone_id, lesson, Status(status), **values)
    print_outcome(action.as_json(), f"{lesson}: {printing.action(action)}", as_json)


@command.command()
@_milestone
@_lesson
@json_option
def reaffirm(milestone_id: int, lesson: str, as_json: bool) -> None:
    """Stand by a stale action. It is bound to things as they are now."""
    with local_session() as session:
        action = actions.reaffirm(session, milestone_id, lesson)
    print_outcome(action.as_json(), f"{lesson}: {printing.action(action)}", as_json)


@command.command("actions")
@_milestone
@json_option
def actions_(milestone_id: int, as_json: bool) -> None:
    """List the actions with their history. A stale one says what changed."""
    with _opened(milestone_id) as (_, review):
        if as_json:
            print_json([item.as_json() for item in review.decided])
        else:
            printing.histories(review.decided)


@command.command()
@_milestone
@json_option
def check(milestone_id: int, as_json: bool) -> None:
    """Exit 1 while a queued lesson lacks a current action."""
    with _opened(milestone_id) as (_, review):
        lacking = review.lacking
        if as_json:
            print_json(review.check())
        else:
            printing.gate(review, lacking)
    if lacking:
        sys.exit(f"No current action on {len(lacking):,} of {len(review.places):,} queued lessons.")


@command.command("brief")
@_milestone
@_output
@json_option
def brief_(milestone_id: int, output: Path | None, lang: str | None, as_json: bool) -> None:
    """Write the cited brief, as Markdown."""
    with _opened(milestone_id) as (session, review):
        written = brief.markdown(brief.blocks(review, _words(session, lang)))
    _deliver(written, "markdown", output, as_json)


@command.command("ics")
@click.argument("milestone_id", metavar="[ID]", type=_ID, required=False)
@_output
@json_option
def ics_(milestone_id: int | None, output: Path | None, lang: str | None, as_json: bool) -> None:
    """Write a milestone's all-day review event. With no ID: every milestone and planned action."""
    from hardway.lessons.milestones import ics

    with local_session() as session:
        words = _words(session, lang)
        if milestone_id is None:
            written = ics.feed(session, words)
        else:
            written = ics.event(Review(session, store.get(session, milestone_id)), words)
    _deliver(written.decode(), "ics", output, as_json)


@command.command("synthesis")
@_milestone
@click.option("--author", help="Who or what wrote it.")
@click.option(
    "--claim",
    "claims",
    nargs=3,
    multiple=True,
    metavar="LESSON SOURCE:PASSAGE TEXT",
    help="Repeat it for each claim.",
)
@click.option("--model-written", is_flag=True, help="Label it as written by a model.")
@json_option
def synthesis_(
    milestone_id: int,
    author: str | None,
    claims: tuple[tuple[str, str, str], ...],
    model_written: bool,
    as_json: bool,
) -> None:
    """Show the synthesis, or record one. That takes an author and claims."""
    with _opened(milestone_id) as (session, review):
        if author or claims or model_written:
            cited = [Claim(text, lesson, passage) for lesson, passage, text in claims]
            synthesis.record(
                session, milestone_id, author or "", cited, model_written=model_written
            )
        recorded = synthesis.latest(session, review)
    if as_json:
        print_json(recorded and recorded.as_json())
    else:
        printing.synthesised(recorded)


@contextmanager
def _opened(milestone_id: int) -> Iterator[tuple[Session, Review]]:
    with local_session() as session:
        yield session, Review(session, store.get(session, milestone_id))


def _words(session: Session, language: str | None) -> Translator:
    return Translator(language or session.user.language or "en")


def _deliver(written: str, key: str, output: Path | None, as_json: bool) -> None:
    """As bytes, so that line ends are the same on every system."""
    if output:
        output.write_bytes(written.encode())
        print_outcome({"path": str(output)}, f"Wrote {output}.", as_json)
    elif as_json:
        print_json({key: written})
    else:
        click.echo(written.encode(), nl=False)
