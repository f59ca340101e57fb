"""The cited brief. It reads no clock and no synthesis, so the same data gives the same brief."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from hardway import markup
from hardway.accounts import Session
from hardway.assistant.labels import MODEL_WRITTEN
from hardway.base.language import Translator
from hardway.lessons.citations import Quote, State
from hardway.lessons.milestones import actions, queue, review
from hardway.lessons.milestones.catalog import Download
from hardway.lessons.milestones.review import QueuedLesson, Review
from hardway.lessons.register import SavedLesson
from hardway.lessons.sources.passage import wording

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_INLINE_MARK = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|#$")
_BLOCK_MARK = re.compile(r"^(?=[#+=:-])|^\d+(?=[.)](?: |$))")  # ends where the mark begins


@dataclass(frozen=True)
class Block:
    """A piece of the brief, in plain text. The page and the Markdown both show these."""

    shape: Literal["title", "heading", "paragraph", "fact", "quote"]
    text: str
    label: str = ""  # what a paragraph or fact is; where a quote is from


def download(session: Session, milestone_id: int) -> Download:
    found = review.of(session, milestone_id)
    return found.milestone.download("md", markdown(blocks(found)))


def blocks(found: Review) -> Iterator[Block]:
    milestone, words = found.milestone, found.session.words
    _ = words.gettext
    yield Block("title", _("Lessons brief: {title}", title=milestone.title))
    yield from _facts(
        {
            _("Project"): milestone.project,
            _("Date"): milestone.date.isoformat(),
            _("Reporting date"): milestone.reporting_date.isoformat(),
            _("Stage"): milestone.stage,
            _("Tags"): ", ".join(milestone.tags),
            _("Lessons"): _(
                "{queued} queued: {current} with a current action, {stale} stale, {unreviewed} not reviewed",
                **vars(found.counts),
            ),
        }
    )
    if milestone.description:
        yield Block("paragraph", milestone.description)
    yield Block("paragraph", f"{_(queue.MEANING)} {_(actions.CAVEAT)}")
    for lesson in found.lessons():
        item = found.item(lesson)
        yield from _lesson(lesson, item, words)
        yield from _facts(_action(item, milestone.reporting_date, words))
    if departed := list(found.departed()):
        yield Block("heading", _("No longer in the queue"))
    for lesson in departed:
        yield Block("paragraph", lesson.title, lesson.ref)
        yield from _facts(_action(found.item(lesson), milestone.reporting_date, words))


def markdown(brief: Iterable[Block]) -> str:
    parts, previous = [], ""
    for block in brief:
        parts += ["\n" if block.shape == previous == "fact" else "\n\n", _markdown(block)]
        previous = block.shape
    return "".join(parts[1:]) + "\n"


def _lesson(lesson: SavedLesson, item: QueuedLesson, words: Translator) -> Iterator[Block]:
    _ = words.gettext
    yield Block("heading", f"{item.rank}. {lesson.ref} {lesson.title}")
    text, recommendation = markup.plain(lesson.text), markup.plain(lesson.recommendation)
    if text:
        yield Block("paragraph", text)
    if recommendation:
        yield Block("paragraph", recommendation, _("Recommendation"))
    # An imported lesson is its own source, word for word, and once is enough.
    said = wording(f"{text} {recommendation}")
    repeated = [q for q in lesson.citations if q.state is State.SAME and wording(q.text) in said]
    for quote in lesson.citations:
        if quote not in repeated:
            yield from _evidence(quote, words)
    yield from _facts({_("Quoted from"): "\n".join(_place(quote, words) for quote in repeated)})
    origin = _("{project}, version {version}", project=lesson.learned_in, version=lesson.revision)
    relevance = f"{item.sum} · " + _("Pinned") if item.pinned else item.sum
    model = lesson.extra.get(MODEL_WRITTEN)
    yield from _facts({_("Learned in"): origin, _(MODEL_WRITTEN): model, _("Relevance"): relevance})


def _place(quote: Quote, words: Translator) -> str:
    return words.gettext(
        "{title}, version {version}, passage {number} ({ref})",
        title=quote.source_title,
        version=quote.version,
        number=quote.passage,
        ref=quote.ref,
    )


def _evidence(quote: Quote, words: Translator) -> Iterator[Block]:
    _ = words.gettext
    yield Block("quote", quote.text, _place(quote, words))
    if quote.state is State.GONE:
        yield Block("paragraph", _("This passage has since been removed from its source."))
    elif quote.state is State.CHANGED:
        yield Block("paragraph", quote.current_text or "", _("The source now reads"))


def _action(item: QueuedLesson, reporting_date: date, words: Translator) -> dict[str, str | None]:
    _, action = words.gettext, item.action
    if action is None:
        return {_("Action"): _("Not reviewed")}
    due = action.due.isoformat() if action.due else ""
    if action.is_overdue(reporting_date):
        due = _("{day}, before the reporting date", day=due)
    return {
        _("Action"): _(actions.STATUS_NAMES[action.status]),
        _("Reason"): action.reason,
        _("Owner"): action.owner,
        _("Due"): due,
        _("Recorded"): ", ".join(
            filter(None, [action.recorded_on.isoformat(), action.recorded_by])
        ),
        _("Stale"): " ".join(change.what for change in item.changes),
    }


def _facts(facts: dict[str, str | None]) -> Iterator[Block]:
    return (Block("fact", value, label) for label, value in facts.items() if value)


def _markdown(block: Block) -> str:
    escaped = filter(None, map(_escaped, block.text.splitlines()))
    lines = [_BLOCK_MARK.sub(r"\g<0>\\", line) for line in escaped]
    label = _escaped(block.label)
    lead = f"**{label}:** " if label else ""
    match block.shape:
        case "title":
            return f"# {_escaped(block.text)}"
        case "heading":
            return f"## {_escaped(block.text)}"
        case "fact":
            return f"- {lead}" + "  \n  ".join(lines)
        case "quote":
            return "> " + "  \n> ".join(lines) + f"\n>\n> — {label}"
    return lead + "  \n".join(lines)


def _escaped(text: str) -> str:
    """On one line, with nothing that Markdown would take for formatting, a link or HTML."""
    line = _CONTROL.sub("", " ".join(text.split())).strip()
    return _INLINE_MARK.sub(r"\\\g<0>", line)
