"""The cited brief. It reads no clock and no synthesis, so the same data gives the same brief."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from hardway import markup
from hardway.assistant.labels import MODEL_WRITTEN
from hardway.base.language import Translator
from hardway.lessons.citations import Quote, State
from hardway.lessons.milestones import actions, queue
from hardway.lessons.milestones.review import Item, Review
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


def blocks(review: Review, words: Translator) -> Iterator[Block]:
    _, milestone = words.gettext, review.milestone
    yield Block("title", _("Lessons brief: {title}", title=milestone.title))
    yield from _facts(
        {
            _("Project"): milestone.project,
            _("Date"): milestone.day.isoformat(),
            _("Reporting date"): milestone.reports_on.isoformat(),
            _("Stage"): milestone.stage,
            _("Tags"): ", ".join(milestone.tags),
            _("Lessons"): _(
                "{queued} queued: {current} with a current action, {stale} stale, {unreviewed} not reviewed",
                **review.counts(),
            ),
        }
    )
    if milestone.description:
        yield Block("paragraph", milestone.description)
    yield Block("paragraph", f"{_(queue.MEANING)} {_(actions.CAVEAT)}")
    for item in review.queued():
        yield from _lesson(item, words)
    if review.departed:
        yield Block("heading", _("No longer in the queue"))
    for item in review.departed:
        lesson = item.standing.lesson
        yield Block("paragraph", lesson.title, lesson.label)
        yield from _facts(_action(item, words))


def markdown(brief: Iterable[Block]) -> str:
    parts, previous = [], ""
    for block in brief:
        parts += ["\n" if block.shape == previous == "fact" else "\n\n", _markdown(block)]
        previous = block.shape
    return "".join(parts[1:]) + "\n"


def _lesson(item: Item, words: Translator) -> Iterator[Block]:
    _, found, lesson = words.gettext, item.standing, item.standing.lesson
    assert item.place
    yield Block("heading", f"{item.rank}. {lesson.label} {lesson.title}")
    text, recommendation = markup.plain(lesson.text), markup.plain(lesson.recommendation)
    if text:
        yield Block("paragraph", text)
    if recommendation:
        yield Block("paragraph", recommendation, _("Recommendation"))
    # An imported lesson is its own source, word for word, and once is enough.
    said = wording(f"{text} {recommendation}")
    repeated = [q for q in found.quotes if q.state is State.SAME and wording(q.text) in said]
    for quote in found.quotes:
        if quote not in repeated:
            yield from _evidence(quote, words)
    yield from _facts({_("Quoted from"): "\n".join(_place(quote, words) for quote in repeated)})
    origin = _("{project}, version {version}", project=found.learned_in, version=found.version)
    relevance = item.place.working(words) + (" · " + _("Pinned") if item.place.pinned else "")
    about = {_("Learned in"): origin, _(MODEL_WRITTEN): lesson.extra.get(MODEL_WRITTEN, "")}
    yield from _facts({**about, _("Relevance"): relevance, **_action(item, words)})


def _place(quote: Quote, words: Translator) -> str:
    cited = quote.citation
    return words.gettext(
        "{title}, version {version}, passage {number} ({ref})",
        title=quote.source_title,
        version=cited.version,
        number=cited.passage,
        ref=cited,
    )


def _evidence(quote: Quote, words: Translator) -> Iterator[Block]:
    _ = words.gettext
    yield Block("quote", quote.text, _place(quote, words))
    if quote.state is State.GONE:
        yield Block("paragraph", _("This passage has since been removed from its source."))
    elif quote.state is State.CHANGED:
        yield Block("paragraph", quote.current_text or "", _("The source now reads"))


def _action(item: Item, words: Translator) -> dict[str, str]:
    _, action = words.gettext, item.action
    if action is None:
        return {_("Action"): _("Not reviewed")}
    due = action.due.isoformat() if action.due else ""
    if action.is_overdue(item.milestone.reports_on):
        due = _("{day}, before the reporting date", day=due)
    return {
        _("Action"): _(actions.STATUS_NAMES[action.status]),
        _("Reason"): action.reason,
        _("Owner"): action.owner,
        _("Due"): due,
        _("Recorded"): ", ".join(filter(None, [action.day.isoformat(), action.author])),
        _("Stale"): " ".join(change.told(words) for change in item.changes),
    }


def _facts(facts: dict[str, str]) -> Iterator[Block]:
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
