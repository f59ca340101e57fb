"""A page of cards with all that the study screen needs to ask them without the network."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random

from hardway import markup
from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.collection import text
from hardway.collection.books import Kind
from hardway.collection.note_types import SOURCE
from hardway.markup import TextFormat
from hardway.study import schedules
from hardway.study.events import Mode, Schedule, new_event_id
from hardway.study.mistakes import saved
from hardway.study.mistakes.mistake import Mistake
from hardway.study.sitting import options, outcomes, prompts
from hardway.study.sitting.prompts import Prompt

_LONGEST_OPTION = 300  # characters
_UNFIT_FOR_A_BUTTON = re.compile(r"<(?:a|audio|video|details)\b")


@dataclass(frozen=True)
class Option:
    text: str  # Markdown
    html: str
    right: bool


@dataclass(frozen=True)
class DealtCard:
    """Faces and other long texts are HTML."""

    id: str
    entry: int
    kind: Kind
    book: str
    title: str
    front: str
    back: str
    photos: tuple[str, ...]
    source: str
    editable: bool
    seed: str  # `turns` hold for an answer whose id is this, or this and `~` and more
    seen: str  # the schedule's version, to send with the answer
    new: bool
    is_due: bool
    ladder: bool  # answers are only right or wrong
    turns: list[dict[str, int | None]]  # days by grade: now, after one Again, after two…
    fields: tuple[str, ...] = ()  # of a flashcard's note type
    # Of a mistake.
    originals: tuple[str, ...] = ()
    chapter: str = ""
    wrong: str = ""
    takeaway: str = ""
    takeaway_html: str = ""
    times_wrong: int = 0
    # In a Test.
    options: tuple[Option, ...] = ()
    answer: str | None = None
    expected: str | None = None  # plain text


def deal(session: Session, card_ids: Iterable[int], mode: Mode) -> list[DealtCard]:
    """Cards that have been deleted are left out."""
    asked = prompts.load(session, dict.fromkeys(card_ids))
    current = schedules.load(session.db, session.user.id, (prompt.card for prompt in asked))
    editable = {book for book, role in access.roles(session).items() if role >= Role.EDITOR}
    mistakes = [prompt.entry for prompt in asked if isinstance(prompt.source, Mistake)]
    by_id = {each.id: each for each in saved.of_entries(session, mistakes)}
    dealt = []
    for prompt in asked:
        card = _card(session, prompt, current[prompt.card], mode, prompt.book.id in editable)
        if isinstance(prompt.source, Mistake):
            card = _with_mistake(card, prompt.source, by_id[prompt.entry.id])
        dealt.append(card)
    if mode is Mode.TEST:
        return list(map(_as_test, dealt, asked, options.for_prompts(session, asked, Random())))
    return dealt


def _card(
    session: Session, prompt: Prompt, schedule: Schedule, mode: Mode, editable: bool
) -> DealtCard:
    note_type = None if isinstance(prompt.source, Mistake) else prompt.source.type
    content, policy, seed = prompt.entry.content, prompt.book.policy, new_event_id()
    source = content.fields.get(SOURCE) or content.fields.get("source", "")
    if note_type and not note_type.built_in_as:
        source = ""  # an imported type shows its fields as its own templates say
    turns = (
        outcomes.turns(policy, schedule.state, session.today, seed) if mode is Mode.STUDY else []
    )
    return DealtCard(
        id=prompt.name,
        entry=prompt.entry.id,
        kind=prompt.entry.kind,
        book=prompt.book.path,
        title=text.first_line(markup.plain(prompt.faces.front, TextFormat.HTML)) or prompt.name,
        front=prompt.faces.front,
        back=prompt.faces.back,
        photos=content.photos,
        source=source and markup.render(source, content.text_format),
        editable=editable,
        seed=seed,
        seen=schedule.last_event,
        new=schedule.state.is_new,
        is_due=schedule.is_due(session.today),
        ladder=policy.rules.pass_or_fail,
        turns=[{grade.name.lower(): days for grade, days in turn.items()} for turn in turns],
        fields=note_type.fields if note_type else (),
    )


def earlier_wrong_answers(found: saved.SavedMistake) -> list[str]:
    """The one that was logged, which holds the working, and the latest if it differs."""
    return list(dict.fromkeys([found.wrong_answers[0], found.wrong_answers[-1]]))


def _with_mistake(card: DealtCard, mistake: Mistake, found: saved.SavedMistake) -> DealtCard:
    return replace(
        card,
        originals=tuple(mistake.originals),
        chapter=found.chapter,
        wrong="<hr>".join(map(markup.render, earlier_wrong_answers(found))),
        takeaway=found.takeaway,
        takeaway_html=markup.render(found.takeaway),
        times_wrong=found.times_wrong,
    )


def _as_test(card: DealtCard, prompt: Prompt, offered: list[str]) -> DealtCard:
    is_told = prompt.answer and not prompt.is_masked
    return replace(
        card,
        options=tuple(_option(each, prompt) for each in offered),
        answer=markup.render(prompt.answer) if is_told else prompt.faces.back,
        expected=prompt.expected,
    )


def _option(option: str, prompt: Prompt) -> Option:
    html = markup.render(option)
    if len(option) > _LONGEST_OPTION or _UNFIT_FOR_A_BUTTON.search(html):
        html = markup.render_inline(option, limit=_LONGEST_OPTION)
    return Option(option, html, option == prompt.option)
