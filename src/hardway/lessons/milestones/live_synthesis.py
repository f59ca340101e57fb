"""A synthesis that a model drafts. Accepting it is `synthesis.record`, like any other."""

from collections.abc import Iterator

from pydantic import Field

from hardway.accounts import Session
from hardway.assistant import settings
from hardway.assistant.replies import Reply
from hardway.assistant.request import Draft, Request, room_for_material, sections, tokens
from hardway.base.errors import HardwayError
from hardway.collection import text
from hardway.lessons.citations import Quote, State
from hardway.lessons.milestones import store, synthesis
from hardway.lessons.milestones.review import Review
from hardway.lessons.standing import Standing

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


def request(session: Session, milestone_id: int, language: str = "en") -> Request[_Claims]:
    """The draft's `seen` is the fingerprint of what was sent, so a change meanwhile refuses it."""
    with session.db.frozen():
        review, model = Review(session, store.to_change(session, milestone_id)), settings.required()
        seen = synthesis.current_fingerprint(session, review)
        sent = list(_fitting(review, room_for_material(model)))
        left_out = len(review.places) - len(sent)
    quotes = {_code(found, quote): quote for found in sent for quote in _standing_quotes(found)}
    if not quotes:
        raise HardwayError("The queue has no lesson with a passage to cite.")

    def to_draft(reply: _Claims) -> Draft:
        said = [(" ".join(claim.cites.strip("[]").split()), claim.text) for claim in reply.claims]
        cited = [(code, text.tidy(words)) for code, words in said if code in quotes]
        if not cited:
            raise HardwayError(
                "None of the model’s claims cited a queued lesson and its passage. Try again."
            )
        claims = [
            {
                "text": words,
                "lesson": code.partition(" ")[0],
                "passage": str(quotes[code].citation),
                "quote": quotes[code].text,
            }
            for code, words in dict.fromkeys(cited)
        ]
        counts = {"dropped": len(said) - len(cited), "left_out": left_out}
        return {"milestone": milestone_id, "seen": seen, "claims": claims} | counts

    milestone = review.milestone
    about = [milestone.title, milestone.stage, str(milestone.day), milestone.description]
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


def _fitting(review: Review, room: int) -> Iterator[Standing]:
    """From the top of the queue, as many as the model can read, and always the first."""
    citable = (item.standing for item in review.queued() if _standing_quotes(item.standing))
    for place, found in enumerate(citable):
        room -= tokens(_described(found))
        if place == _MOST_LESSONS or (place and room < 0):
            return
        yield found


def _standing_quotes(found: Standing) -> list[Quote]:
    return [quote for quote in found.quotes if quote.state is not State.GONE][:_MOST_PASSAGES]


def _code(found: Standing, quote: Quote) -> str:
    return f"{found.lesson.label} {quote.citation}"


def _described(found: Standing) -> str:
    lesson = found.lesson
    said = dict.fromkeys(filter(None, [lesson.title, lesson.text, lesson.recommendation]))
    passages = [f"[{_code(found, q)}] {_short(q.text)}" for q in _standing_quotes(found)]
    return "\n".join([f"### {lesson.label}", *map(_short, said), *passages])


def _short(words: str) -> str:
    return text.first_line(words, _LONGEST_TEXT)
