"""Judge typed answers, and suggest what kind of error a wrong one shows. Pure and bounded.

The rules take longer to import than a card takes to answer, so they wait until they are needed.
"""

from hardway.grading.diagnosis import ErrorType, Evidence, Suggestion
from hardway.grading.verdict import Verdict

__all__ = ["ErrorType", "Evidence", "Suggestion", "Verdict", "judge", "suggest_error_type"]


def judge(
    expected: str, typed: str, *, question: str = "", strict_accents: bool = False
) -> Verdict:
    from hardway.grading import judgement

    return judgement.judge(expected, typed, question=question, strict_accents=strict_accents)


def suggest_error_type(wrong: str, correct: str) -> Suggestion | None:
    from hardway.grading import error_types

    return error_types.suggest_error_type(wrong, correct)
