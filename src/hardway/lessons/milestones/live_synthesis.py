"""A synthesis that a model drafts. Accepting it is `synthesis.record`, like any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import Field

from hardway.accounts import Session
from hardway.assistant import settings
from hardway.assistant.replies import Reply
from hardway.assistant.request import Draft, Request, room_for_material, sections, tokens
from hardway.base.errors import HardwayError
from hardway.collection import text
from hardway.lessons.citations import State
from hardway.lessons.milestones import catalog, synthesis
from hardway.lessons.milestones.synthesis import Citable, Evidence

_LONGEST_TEXT = 500  # characters of any one text, so that one lesson cannot crowd out the rest
_MOST_PASSAGES = 3  # of one lesson
_MOST_LESSONS = 60

_INSTRUCTIONS = """You brief a team before a project milestone. From the lessons below, write up to \
five claims: what the team should know or do at this milestone, in one or two sentences each. In \
`cites`, give the code in square brackets before the passage that supports the claim, without the \
brackets. Claim nothing that the lessons and their passages do not say."""


class _Claim(Reply):
    cites: str
    text: str = Field(min_length=1, max_length=600)


class _Claims(Reply):
    claims: list[_Claim] = Field(min_length=1, max_length=8)


@dataclass(frozen=True)
class DraftedClaim:
    text: str
    lesson: str
    passage: str
    quote: str


@dataclass(frozen=True)
class SynthesisDraft(Draft):
    milestone: int
    seen: str  # the fingerprint of what the model was sent
    claims: list[DraftedClaim]
    left_out: int  # queued lessons that did not fit


def request(
    session: Session, milestone_id: int, language: str = "en"
) -> Request[_Claims, SynthesisDraft]:
    """The draft's `seen` is the fingerprint of what was sent, so a change meanwhile refuses it."""
    catalog.to_change(session, milestone_id)
    queue, model = synthesis.material(session, milestone_id), settings.required()
    sent = list(_fitting(queue.lessons, room_for_material(model)))
    left_out = len(queue.lessons) - len(sent)
    quotes = {code: quote for lesson in sent for code, quote in _passages(lesson).items()}
    if not quotes:
        raise HardwayError("The queue has no lesson with a passage to cite.")

    def to_draft(reply: _Claims) -> SynthesisDraft:
        said = [(" ".join(claim.cites.strip("[]").split()), claim.text) for claim in reply.claims]
        cited = [(code, text.tidy(words)) for code, words in said if code in quotes]
        if not cited:
            raise HardwayError(
                "None of the model’s claims cited a queued lesson and its passage. Try again."
            )
        claims = [
            DraftedClaim(words, code.partition(" ")[0], quotes[code].ref, quotes[code].text)
            for code, words in dict.fromkeys(cited)
        ]
        dropped = len(said) - len(cited)
        return SynthesisDraft(milestone_id, queue.fingerprint, claims, left_out, dropped=dropped)

    milestone = queue.milestone
    about = [milestone.title, milestone.stage, str(milestone.date), milestone.description]
    material = sections(
        milestone="\n".join(_short(line) for line in about if line),
        lessons="\n\n".join(map(_described, sent)),
    )
    return Request(
        model,
        "synthesis",
        _INSTRUCTIONS,
        material,
        _Claims,
        to_draft,
        narrowed={"cites": {"enum": list(quotes)}, "claims": {"maxItems": min(len(quotes), 5)}},
        language=language,
    )


def _fitting(lessons: Sequence[Citable], room: int) -> Iterator[Citable]:
    """From the top of the queue, as many as the model can read, and always the first."""
    for place, lesson in enumerate(filter(_passages, lessons)):
        room -= tokens(_described(lesson))
        if place == _MOST_LESSONS or (place and room < 0):
            return
        yield lesson


def _passages(lesson: Citable) -> dict[str, Evidence]:
    """Those still in their source, by the code that the model cites them with."""
    present = [each for each in lesson.passages if each.state is not State.GONE]
    return {f"{lesson.ref} {each.ref}": each for each in present[:_MOST_PASSAGES]}


def _described(lesson: Citable) -> str:
    said = dict.fromkeys(filter(None, [lesson.title, lesson.text, lesson.recommendation]))
    passages = [f"[{code}] {_short(each.text)}" for code, each in _passages(lesson).items()]
    return "\n".join([f"### {lesson.ref}", *map(_short, said), *passages])


def _short(words: str) -> str:
    return text.first_line(words, _LONGEST_TEXT)
