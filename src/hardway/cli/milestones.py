"""Milestones in the terminal."""

from collections.abc import Sequence
from datetime import date

from hardway.app.today.milestones import Waiting
from hardway.base.language import Translator
from hardway.cli.output import counted, print_json, print_table, say
from hardway.collection.text import first_line
from hardway.lessons.milestones import actions, queue
from hardway.lessons.milestones.actions import Action
from hardway.lessons.milestones.binding import Change
from hardway.lessons.milestones.queue import Suggestion
from hardway.lessons.milestones.review import Item, Review
from hardway.lessons.milestones.synthesis import Synthesis

_ENGLISH = Translator()
_EMPTY = "The queue is empty: no lesson has this stage and one of these tags, and none is pinned."


def saved(review: Review, done: str, as_json: bool) -> None:
    milestone = review.milestone
    if as_json:
        print_json(review.as_json())
        return
    say(f"{done} milestone {milestone.id}: {milestone.title}", bold=True)
    stale = f", {review.stale:,} with a stale action" if review.stale else ""
    queued_now = counted(len(review.places), "lesson")
    say(f"{queued_now} queued{stale}. See `hardway milestone show {milestone.id}`.")
    _unstaged(review)


def whole(
    review: Review, suggestions: Sequence[Suggestion], recorded: Synthesis | None, today: date
) -> None:
    milestone = review.milestone
    say(milestone.title, bold=True)
    facts = [milestone.project, str(milestone.day), milestone.stage, ", ".join(milestone.tags)]
    say(" · ".join(filter(None, facts)), dim=True)
    if milestone.description:
        say(milestone.description)
    say("\nQueue", bold=True)
    queued(review, today)
    if review.departed:
        say("\nNo longer in the queue", bold=True)
        histories(review.departed)
    say("\nMay also apply", bold=True)
    suggested(suggestions)
    if recorded:
        say()
        synthesised(recorded)


def queued(review: Review, today: date) -> None:
    if not review.places:
        say(_EMPTY)
        _unstaged(review)
        return
    print_table(
        ["Rank", "Label", "Lesson", "Score", "Action"], (_row(i, today) for i in review.queued())
    )
    say(f"{queue.MEANING} {actions.CAVEAT}", dim=True)
    for item in review.decided:
        if item.place and item.changes:
            told = " ".join(change.told(_ENGLISH) for change in item.changes)
            say(f"{item.standing.lesson.label} is stale. {told}", fg="yellow")


def suggested(suggestions: Sequence[Suggestion]) -> None:
    if not suggestions:
        say("No other lesson shares the description's words.")
        return
    rows = ((s.standing.lesson, ", ".join(s.matched)) for s in suggestions)
    print_table(["Label", "Lesson", "Matched"], ((x.label, x.title, words) for x, words in rows))
    say("`hardway milestone pin ID LESSON` adds one to the queue.", dim=True)


def histories(items: Sequence[Item]) -> None:
    for item in items:
        say(f"{_named(item)} ({item.state})", bold=True)
        for each in item.history:
            say(f"  {each.day} on version {each.binding.version}: {action(each)}")
        _changes(item.changes)
    say(actions.CAVEAT if items else "No actions yet.", dim=True)


def gate(review: Review, lacking: Sequence[Item]) -> None:
    for item in lacking:
        say(f"{_named(item)} ({item.state})")
        _changes(item.changes)
    if not lacking:
        say("Every queued lesson has a current action." if review.places else _EMPTY)


def synthesised(recorded: Synthesis | None) -> None:
    if recorded is None:
        say("No synthesis is recorded.")
        return
    origin = f"{recorded.author}{' (model-written)' if recorded.model_written else ''}"
    say(f"Synthesis recorded on {recorded.day}. Author: {origin}", bold=True)
    if recorded.withheld:
        say("It is withheld, because its fingerprint no longer matches.")
        _changes(recorded.withheld)
    for claim in recorded.claims:
        say(f"- {claim.text} [{claim.lesson}, passage {claim.passage}]")
    say(f"Fingerprint {recorded.fingerprint[:12]}", dim=True)


def action(each: Action) -> str:
    details = [each.owner, each.due and f"due {each.due}", each.reaffirms and "reaffirmed"]
    said = ", ".join([each.status, *(detail for detail in details if detail)])
    return f"{said}. {each.reason}"


def awaited(waiting: Waiting, today: date) -> None:
    if waiting.coming:
        say("\nComing milestones", bold=True)
        print_table(
            ["Id", "Date", "Title", "Unreviewed"],
            (
                (each.milestone.id, each.milestone.day, each.milestone.title, each.unreviewed)
                for each in waiting.coming
            ),
        )
    if waiting.actions:
        say("\nActions that need attention", bold=True)
        print_table(
            ["Milestone", "Lesson", "Owner", "Action"],
            (
                (
                    f"{x.milestone.id} {x.milestone.title}",
                    _named(x),
                    x.action and x.action.owner,
                    _state(x, today),
                )
                for x in waiting.actions
            ),
        )


def _unstaged(review: Review) -> None:
    for tag, count in review.unstaged.items():
        say(f"{counted(count, 'lesson')} tagged “{tag}” with no stage yet.", fg="yellow")
    if review.unstaged:
        say("`hardway lesson bulk --tag TAG --stage - --set-stage STAGE` gives them one.", dim=True)


def _row(item: Item, today: date) -> tuple[object, ...]:
    assert item.place
    lesson = item.standing.lesson
    score = item.place.working(_ENGLISH) + (", pinned" if item.place.pinned else "")
    return item.rank, lesson.label, lesson.title, score, _state(item, today)


def _state(item: Item, today: date) -> str:
    last = item.action
    state = [last.status if last else "unreviewed"]
    state += ["stale"] * bool(item.changes) + ["overdue"] * bool(last and last.is_overdue(today))
    return ", ".join(state)


def _named(item: Item) -> str:
    return f"{item.standing.lesson.label} {item.standing.lesson.title}"


def _changes(changes: Sequence[Change]) -> None:
    for change in changes:
        say(f"  {change.told(_ENGLISH)}", fg="yellow")
        for name, text in (("was", change.before), ("now", change.after)):
            if text:
                say(f"    {name}: {first_line(text, 400)}")
