"""Judge a typed answer against the expected one."""

import re

from hardway.grading.codes import compare_operators
from hardway.grading.forms import forms, vocabulary
from hardway.grading.maths import compare_maths
from hardway.grading.moments import compare_moments
from hardway.grading.notation import plain
from hardway.grading.pinyin import has_tones
from hardway.grading.prose import compare_prose, contradicts
from hardway.grading.solutions import result
from hardway.grading.verdict import Verdict, best, doubt, worst

MAX_LENGTH = 3000
"""Characters. Longer text is only checked for being identical."""

_MAX_SENSES = 6
_POWER_IN_CODE = r"(?<=[\w)])\*\*(?=[\w(])|(?<![^\s`])\*\*(?![^\s`])"
_LEAD_IN = (
    r"(?i)^(?:i think |the answer is:? |answer: ?|it(?: is|'s) (?:called )?|they are "
    r"|(?:there are|there is|it has) (?=no )|it |in (?=\d{3,4}\b))+"
    r"|^(?:答案?[:是为為]|(?:它|这|這|应该|就)?是(?=..)|它(?=[不能会會]))|(?<=.)です。?$"
)
_ASKS_FOR_A_FORM = (
    r"(?i)\b(?:simplif|simplest|lowest terms|factori[sz]e|factor (?!of)|expand|rationali[sz]e"
    r"|(?:as|to) an? (?:\w+ )?(?:decimal|fraction|percent|mixed number|power)"
    r"|standard form|scientific notation)"
    r"|化[简簡成为為]|最[简簡]|[约約]分|因式|展[开開]|科[学學][记記计]"
)


def judge(
    expected: str, typed: str, *, question: str = "", strict_accents: bool = False
) -> Verdict:
    """Whether `typed` gives the answer in `expected`, which may hold LaTeX and several lines.

    The `question` tells a word's senses from a list, which subject goes without saying, and
    whether an equal value in another form will do.
    """
    if not typed.strip():
        return Verdict.WRONG
    if expected.strip() == typed.strip():
        return Verdict.RIGHT
    if max(len(expected), len(typed)) > MAX_LENGTH:
        return Verdict.UNSURE
    if re.search(_POWER_IN_CODE, expected) and "**" not in typed:
        return doubt(judge(plain(expected), typed))  # 2^3 is 2**3 in maths, but not in Python
    expected, typed = plain(expected), plain(typed)
    if not expected or max(len(expected), len(typed)) > MAX_LENGTH:
        return Verdict.UNSURE  # the answer may be a picture
    if expected == typed:
        return Verdict.RIGHT
    question = plain(question[:MAX_LENGTH])
    accepted = forms(expected, question)
    strict = [f for f in accepted if strict_accents or has_tones(f, question + expected, typed)]
    as_written = bool(re.search(_ASKS_FOR_A_FORM, question))

    def against_forms(answer: str) -> Verdict:
        return _against(accepted, answer.strip(), strict, as_written)

    verdicts = [against_forms(answer) for answer in {typed, re.sub(_LEAD_IN, "", typed) or typed}]
    if vocabulary(expected, question):
        senses = [sense for sense in re.split(r"[,;/\n]", typed) if sense.strip()]
        if 1 < len(senses) <= _MAX_SENSES:
            verdicts.append(worst(map(against_forms, senses)))
    elif outcome := result(typed):
        # The result may be right by luck, and only the learner can check the working.
        verdicts.append(doubt(against_forms(outcome), "\n" in typed))
    return best(verdicts)


def _against(accepted: list[str], typed: str, strict: list[str], as_written: bool) -> Verdict:
    """`strict` holds the forms in which every accent counts."""
    exact = [
        compare_operators(form, typed)
        or compare_moments(form, typed)
        or _compare_maths(form, typed, as_written)
        for form in accepted
    ]
    if any(exact):
        # A number from the working must not soften the verdict on the result.
        return best(filter(None, exact))
    verdict = best(compare_prose(form, typed, strict_accents=form in strict) for form in accepted)
    if verdict is Verdict.UNSURE and any(contradicts(form, typed) for form in accepted):
        return Verdict.WRONG
    return verdict


def _compare_maths(expected: str, typed: str, as_written: bool) -> Verdict | None:
    """With `as_written`, a right answer has the same numbers and letters, in any order."""
    verdict = compare_maths(expected, typed)
    first, second = (
        sorted(re.findall(r"[\d.]*\d|[a-zA-Z]", text.rpartition("=")[2]))
        for text in (expected, typed)
    )
    return verdict and doubt(verdict, as_written and first != second)
