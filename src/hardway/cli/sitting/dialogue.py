"""One card's questions and replies in the terminal."""

from string import ascii_lowercase
from textwrap import indent
from typing import NamedTuple

from hardway import markup
from hardway.cli.output import counted, say
from hardway.cli.sitting.lines import read_line
from hardway.grading import Verdict
from hardway.markup.linear_formulas import readable
from hardway.scheduling import Grade
from hardway.study.answers import GRADES
from hardway.study.mistakes.mistake import Mistake
from hardway.study.sitting.outcomes import Outcomes
from hardway.study.sitting.prompts import Prompt

_FOUR = {grade: grade.name.lower() for grade in Grade}
_TWO = {Grade.AGAIN: "wrong", Grade.GOOD: "correct"}
_REPLIES = (
    GRADES | {str(grade.value): grade for grade in Grade} | {"y": Grade.GOOD, "n": Grade.AGAIN}
)
_SUGGESTED = {Verdict.RIGHT: Grade.GOOD, Verdict.WRONG: Grade.AGAIN}
_VERDICTS = {
    Verdict.RIGHT: ("Right.", "green"),
    Verdict.WRONG: ("Not quite.", "red"),
    Verdict.UNSURE: ("Were you right?", "yellow"),
}


class Reply(NamedTuple):
    grade: Grade
    name: str  # of the grade, as it was offered
    typed: str


def show_question(prompt: Prompt, left: int) -> None:
    say()
    say(f"{prompt.book.path} · {prompt.name} · {left:,} left", dim=True)
    say(readable(prompt.question), bold=True)
    if prompt.entry.content.photos or markup.media_names(prompt.question):
        say("(It has a picture or a sound, which `hardway serve` can show.)", dim=True)


def recall(prompt: Prompt, outcomes: Outcomes | None) -> Reply:
    """Study, or with no outcomes Cram."""
    typed = read_line("Your answer, or Enter to see it:").removeprefix("/")
    is_mistake = isinstance(prompt.source, Mistake)
    _show("Solution" if is_mistake else "Answer", prompt.answer)
    suggested = _SUGGESTED.get(_tell(prompt.judge(typed))) if typed else None
    pass_or_fail = outcomes is None or prompt.book.policy.rules.pass_or_fail
    return _grade(_TWO if pass_or_fail else _FOUR, outcomes, suggested, typed)


def quiz(prompt: Prompt, options: list[str]) -> Reply:
    """Options go by letter, because a digit may well be the answer itself."""
    options = [option for option in options if readable(option)]  # the others are pictures
    if not prompt.expected or len(options) < 2:
        options = []
    lettered = dict(zip(ascii_lowercase, options, strict=False))
    for letter, option in lettered.items():
        say(f"  {letter}) " + indent(readable(option), " " * 5).lstrip())
    line = read_line("A letter, or your own answer:" if options else "Your answer:")
    if chosen := lettered.get(line.lower()):
        typed, verdict = chosen, Verdict.RIGHT if chosen == prompt.option else Verdict.WRONG
    else:
        typed = line.removeprefix("/")
        verdict = prompt.judge(typed)
    _show("Answer", prompt.answer)
    if grade := _SUGGESTED.get(_tell(verdict)):
        return Reply(grade, _TWO[grade], typed)
    return _grade(_TWO, None, None, typed)


def after_miss(prompt: Prompt, earlier: list[str]) -> str:
    """Set the earlier wrong answers against the solution, and ask for a new takeaway."""
    for wrong in earlier:
        _show("You answered before", wrong)
    _show("Solution", prompt.answer)
    if takeaway := prompt.entry.content.fields.get("takeaway"):
        _show("Takeaway", takeaway)
    return read_line("A one-line takeaway, or Enter to go on:")


def _grade(
    names: dict[Grade, str], outcomes: Outcomes | None, suggested: Grade | None, typed: str
) -> Reply:
    offers = [
        f"{grade.value} {name}" + (f" ({_interval(outcomes[grade])})" if outcomes else "")
        for grade, name in names.items()
    ]
    menu = "  ".join(offers) + (f"  [{names[suggested]}]:" if suggested else ":")
    while True:
        line = read_line(menu).lower()
        if grade := _REPLIES.get(line) if line else suggested:
            grade = grade if grade in names else Grade.GOOD  # Hard and Easy pass
            return Reply(grade, names[grade], typed)


def _interval(days: int | None) -> str:
    return "mastered" if days is None else counted(days, "day")


def _tell(verdict: Verdict) -> Verdict:
    words, colour = _VERDICTS[verdict]
    say(words, fg=colour)
    return verdict


def _show(label: str, text: str) -> None:
    say(f"{label}:", dim=True)
    say(indent(readable(text) or "(a picture or a sound)", "  "))
