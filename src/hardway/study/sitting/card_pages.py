"""A page of cards with all that the study screen needs to ask them without the network."""

import re
from collections.abc import Iterable
from random import Random
from typing import Any

from hardway import markup
from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.collection import text
from hardway.collection.note_types import SOURCE
from hardway.markup import TextFormat
from hardway.study import schedules
from hardway.study.events import Mode, Schedule, new_event_id
from hardway.study.mistakes import saved
from hardway.study.mistakes.mistake import Mistake
from hardway.study.sitting import options, outcomes, prompts
from hardway.study.sitting.prompts import Prompt

Json = dict[str, Any]

_LONGEST_OPTION = 300  # characters
_UNFIT_FOR_A_BUTTON = re.compile(r"<(?:a|audio|video|details)\b")


def deal(session: Session, card_ids: Iterable[int], mode: Mode) -> list[Json]:
    """Cards that have been deleted are left out."""
    asked = prompts.load(session, card_ids)
    current = schedules.load(session.db, session.user.id, (prompt.card for prompt in asked))
    roles = access.roles(session)
    mistakes = [prompt.entry for prompt in asked if isinstance(prompt.source, Mistake)]
    by_id = {each.id: each for each in saved.of_entries(session, mistakes)}
    dealt = []
    for prompt in asked:
        card = _card(prompt) | _timing(session, prompt, current[prompt.card], mode)
        card["editable"] = roles[prompt.book.id] >= Role.EDITOR
        if prompt.entry.id in by_id:
            card |= _mistake(by_id[prompt.entry.id])
        dealt.append(card)
    if mode is Mode.TEST:
        for card, prompt, found in zip(
            dealt, asked, options.for_prompts(session, asked, Random()), strict=True
        ):
            card["options"] = [_option(each, prompt) for each in found]
            is_told = prompt.answer and not prompt.is_masked
            card["answer"] = markup.render(prompt.answer) if is_told else prompt.faces.back
            card["expected"] = prompt.expected
    return dealt


def _card(prompt: Prompt) -> Json:
    is_built_in = isinstance(prompt.source, Mistake) or prompt.source.type.built_in_as
    content = prompt.entry.content
    source = content.fields.get(SOURCE) or content.fields.get("source", "")
    return {
        "id": prompt.name,
        "entry": prompt.entry.id,
        "kind": prompt.entry.kind,
        "book": prompt.book.path,
        "title": text.first_line(markup.plain(prompt.faces.front, TextFormat.HTML)) or prompt.name,
        "front": prompt.faces.front,
        "back": prompt.faces.back,
        "photos": content.photos,
        "originals": prompt.source.originals if isinstance(prompt.source, Mistake) else [],
        "fields": () if isinstance(prompt.source, Mistake) else prompt.source.type.fields,
        # An imported type shows its fields as its own templates say.
        "source": markup.render(source, content.text_format) if source and is_built_in else "",
    }


def _timing(session: Session, prompt: Prompt, schedule: Schedule, mode: Mode) -> Json:
    policy, seed = prompt.book.policy, new_event_id()
    turns = (
        outcomes.turns(policy, schedule.state, session.today, seed) if mode is Mode.STUDY else []
    )
    return {
        "seed": seed,
        "seen": schedule.last_event,
        "new": schedule.state.is_new,
        "is_due": schedule.is_due(session.today),
        "ladder": policy.rules.pass_or_fail,
        "turns": [{grade.name.lower(): days for grade, days in turn.items()} for turn in turns],
    }


def earlier_wrong_answers(found: saved.SavedMistake) -> list[str]:
    """The one that was logged, which holds the working, and the latest if it differs."""
    return list(dict.fromkeys([found.wrong_answers[0], found.wrong_answers[-1]]))


def _mistake(found: saved.SavedMistake) -> Json:
    return {
        "chapter": found.chapter,
        "wrong": "<hr>".join(map(markup.render, earlier_wrong_answers(found))),
        "takeaway": found.takeaway,
        "takeaway_html": markup.render(found.takeaway),
        "times_wrong": found.times_wrong,
    }


def _option(option: str, prompt: Prompt) -> Json:
    html = markup.render(option)
    if len(option) > _LONGEST_OPTION or _UNFIT_FOR_A_BUTTON.search(html):
        html = markup.render_inline(option, limit=_LONGEST_OPTION)
    return {"text": option, "html": html, "right": option == prompt.option}
