"""Find the result that a worked solution ends in."""

import re

from hardway.grading.codes import OPERATOR
from hardway.grading.expressions import variables
from hardway.grading.maths import compare_maths
from hardway.grading.statements import Named, Quantity, Relation, read
from hardway.grading.verdict import Verdict

_CONCLUSION = (
    r"(?i)(?:\b(?:so|therefore|thus|hence|giving|which gives|we get)\b(?! on\b)"
    r"|=>|∴|所以|因此|解得)[,:]? ?"
)
_ANSWER = (
    r"(?i)^(?:(?:the )?(?:final )?(?:answer|result|solution)(?: is:?|:)|答案?[:是为為]|答案)\s?"
)
_CHECK = r"(?i)\n(?:check(?:ing)?\b|verif|检验|验算)"


def result(text: str) -> str | None:
    """The closing result of plain `text`, or None when it shows no working."""
    text = re.split(_CHECK, text)[0]
    steps = _steps(text)
    if not steps or OPERATOR.search(steps[-1]):  # the == of a line of code is no step
        return None
    *working, last = steps
    concluded = re.split(_CONCLUSION, last)
    final = re.sub(_ANSWER, "", concluded[-1]).strip().removeprefix("= ").removeprefix("=")
    if final != last:
        has_reasons = working or re.search(r"[,;=]", concluded[0]) or re.match(_ANSWER, last)
        return final if final and (has_reasons or re.search(r"\d", final)) else None
    if (
        not working
        and last.count("=") > 1
        and not re.search(r"[,;!<>]| \(\w ?=| (?:and|or) ", last)
    ):
        return None if read(last) else last.rpartition("=")[2].strip()  # 15% of 80 = 0.15*80 = 12
    if not any(re.search(r"[=<>]|\d ?[-+*/^] ?[\d(]", step) for step in working):
        return None
    if re.match(r"\(?[a-h1-9][).] ", last):
        return None  # only the last part of several
    solved = _closing_values(steps)
    return ", ".join(solved) if len(solved) > 1 else re.sub(r"^[A-Za-z ]+: (?=.*=)", "", last)


def closing_amount(text: str) -> str:
    """The "60 km/h" of a closing sentence that repeats the number which the working reached."""
    steps = _steps(text)
    reached = len(steps) > 1 and re.search(r"= ?\$?(-?\d[\d./]*)[^\d=]*$", steps[-2])
    if not reached or re.search(r"=|\b(?:not|than|and|or)\b", steps[-1]):
        return ""
    number = re.escape(reached[1].rstrip("."))
    found = re.search(rf"(?<![!-~])(\$?{number}%?)(?![.,/]?\d)( ?[^\s,.]+)?", steps[-1])
    if not found:
        return ""
    return found[0] if read(found[0]) else found[1]


def _steps(text: str) -> list[str]:
    return [step for line in text.split("\n") for step in _steps_in_line(line)]


def _steps_in_line(line: str) -> list[str]:
    """A line's sentences, and the equations that it strings together on the way to a result."""
    if "=" in line:
        line = re.sub(r"(=[^=]*?) ?-> ?(?=[^=]*=)", "\\1\n", line)
    steps = []
    for sentence in re.split(r"(?<=[\w)%])\. (?=[A-Z\d(]|\w ?=)|。|\n", line):
        pieces = re.split(r"[,;] ?(?=[^,;]*=)", sentence, maxsplit=20)
        while len(pieces) > 1 and isinstance(read(pieces[0]), Relation) and _is_value(pieces[-1]):
            steps.append(pieces.pop(0))
            sentence = ", ".join(pieces)
        steps.append(sentence)
    return [step.strip() for step in steps if step.strip()]


def _is_value(step: str) -> bool:
    match read(step):
        case Named(value=Quantity(tree)):
            return not variables(tree)
    return False


def _closing_values(steps: list[str]) -> list[str]:
    """The closing lines that each give an unknown, such as both roots, or x and then y."""
    found: list[str] = []
    names: set[str] = set()
    for step in reversed(steps[-12:]):
        statement = read(step)
        if not isinstance(statement, Named) or not _is_value(step):
            if found and isinstance(statement, Named | Relation):
                continue
            break
        # An earlier "x = 6/2" is a step towards "x = 3"; an earlier "x = 2" is another root.
        is_step = statement.name in names and not re.fullmatch(r"[^=]+= ?-?[\d.]+", step)
        if is_step and re.fullmatch(r"[^=]+= ?-?\d+/\d+", step):
            is_step = any(compare_maths(step, later) is Verdict.RIGHT for later in found)
        if not is_step and step not in found:
            found.insert(0, step)
            names.add(statement.name)
    return found
