"""Suggest what kind of error lies between a wrong answer and the correct one."""

import re
from collections.abc import Iterator
from fractions import Fraction

from hardway.grading.algebra import equal, value
from hardway.grading.diagnosis import ErrorType, Evidence, Suggestion
from hardway.grading.expressions import NotMathsError, Operation, Tree, variables
from hardway.grading.forms import forms
from hardway.grading.judgement import MAX_LENGTH, judge
from hardway.grading.maths import UNORDERED, compare
from hardway.grading.notation import plain
from hardway.grading.statements import Group, Named, Quantity, Relation, Statement, read
from hardway.grading.verdict import Verdict

_TYPES = {
    Evidence.SIGN: ErrorType.ARITHMETIC,
    Evidence.DIGIT: ErrorType.ARITHMETIC,
    Evidence.TRANSPOSED_DIGITS: ErrorType.ARITHMETIC,
    Evidence.DECIMAL_POINT: ErrorType.ARITHMETIC,
    Evidence.UNIT: ErrorType.READING,
    Evidence.SWAPPED_OPERATION: ErrorType.FORMULA,
    Evidence.RECIPROCAL: ErrorType.CONCEPTUAL,
    Evidence.INEQUALITY: ErrorType.CONCEPTUAL,
    Evidence.MISSING_SOLUTION: ErrorType.REASONING,
    Evidence.EXTRA_SOLUTION: ErrorType.REASONING,
}


def suggest_error_type(wrong: str, correct: str) -> Suggestion | None:
    """A type for the error when the two answers differ in a telling way, otherwise None."""
    if max(len(wrong), len(correct)) > MAX_LENGTH:
        return None
    if judge(correct, wrong) is Verdict.RIGHT:
        return None
    wrong, correct = plain(wrong), plain(correct)
    given, wanted = _outcome(wrong), _outcome(correct)
    try:
        if not given or not wanted or compare(wanted, given) is Verdict.RIGHT:
            return None
        evidence = _evidence(given, wanted)
        if evidence in (None, Evidence.DIGIT) and _swaps_operation(given, correct):
            evidence = Evidence.SWAPPED_OPERATION
    except NotMathsError:
        return None
    return Suggestion(_TYPES[evidence], evidence) if evidence else None


def _outcome(text: str) -> Statement | None:
    """The shortest form of `text` that is maths. A sum in columns ends under its rule."""
    candidates = sorted(forms(re.split(r"\n-{3,}\n", text)[-1]), key=len)
    return next(filter(None, map(read, candidates)), None)


def _evidence(given: Statement, wanted: Statement) -> Evidence | None:
    if isinstance(given, Named) and isinstance(wanted, Named) and given.name != wanted.name:
        return None
    given, wanted = (side.value if isinstance(side, Named) else side for side in (given, wanted))
    match given, wanted:
        case Quantity(), Quantity():
            return _quantity_evidence(given, wanted)
        case Relation(left, sign, right), Relation() if "<" in sign and "<" in wanted.sign:
            same_sides = {left, right} == {wanted.left, wanted.right}
            return Evidence.INEQUALITY if same_sides else None
        case Group(), Group() if not {given.kind, wanted.kind} & set(UNORDERED):
            if _ends(given) == _ends(wanted) and (
                given.kind != wanted.kind or len(_ends(given)) < len(given.items)
            ):
                return Evidence.INEQUALITY
            return _common_evidence(given.items, wanted.items)
    return _solution_evidence(_solutions(given), _solutions(wanted))


def _ends(interval: Group) -> list[str]:
    return [end.text for end in interval.items if isinstance(end, Quantity) and "∞" not in end.text]


def _solutions(statement: Statement) -> tuple[Statement, ...]:
    is_list = isinstance(statement, Group) and statement.kind in UNORDERED
    return statement.items if isinstance(statement, Group) and is_list else (statement,)


def _solution_evidence(
    given: tuple[Statement, ...], wanted: tuple[Statement, ...]
) -> Evidence | None:
    extra = tuple(a for a in given if all(compare(b, a) is not Verdict.RIGHT for b in wanted))
    missing = tuple(b for b in wanted if all(compare(b, a) is not Verdict.RIGHT for a in given))
    if missing and not extra:
        return Evidence.MISSING_SOLUTION
    if extra and not missing:
        return Evidence.EXTRA_SOLUTION
    if len(given) == 1:
        return None
    return _common_evidence(extra, missing) or _common_evidence(extra[::-1], missing)


def _common_evidence(
    given: tuple[Statement, ...], wanted: tuple[Statement, ...]
) -> Evidence | None:
    """The one slip that explains every item that differs."""
    if len(given) != len(wanted):
        return None
    pairs = zip(given, wanted, strict=True)
    found = {_evidence(a, b) for a, b in pairs if compare(b, a) is not Verdict.RIGHT}
    return found.pop() if len(found) == 1 else None


def _quantity_evidence(given: Quantity, wanted: Quantity) -> Evidence | None:
    symbolic = variables(given.tree) | variables(wanted.tree)
    if given.unit != wanted.unit and not symbolic:
        converted = given.unit and wanted.unit and _is_shifted(given.tree, wanted.tree)
        if converted or equal(given.tree, wanted.tree):
            return Evidence.UNIT
        if given.unit and wanted.unit:
            return None
    unsigned = [re.sub(r"(?<![^(])-| ", "", q.text).replace("-", "+") for q in (given, wanted)]
    opposite = equal(given.tree, Operation("negate", (wanted.tree,)))
    if opposite or (symbolic and unsigned[0] == unsigned[1]):
        return Evidence.SIGN
    if any(given.tree == tree for tree in _with_one_swap(wanted.tree)):
        return Evidence.SWAPPED_OPERATION
    if "/" in given.text + wanted.text and equal(
        Operation("*", (given.tree, wanted.tree)), Fraction(1)
    ):
        return Evidence.RECIPROCAL
    return None if symbolic else _digit_evidence(given, wanted)


def _digit_evidence(given: Quantity, wanted: Quantity) -> Evidence | None:
    first, second = given.text, wanted.text
    if "/" not in first + second and _is_shifted(given.tree, wanted.tree):
        return Evidence.DECIMAL_POINT
    # Any two one-digit numbers differ in one digit, so that would be no evidence.
    same_shape = re.sub(r"\d", "0", first) == re.sub(r"\d", "0", second)
    if not same_shape or not re.fullmatch(r"-?0*\.?0*[1-9]\.?\d+(?:\.\d+)?%?", second):
        return None
    if len(second.strip("-0.%")) < 2:
        return None
    first, second = first.replace(".", ""), second.replace(".", "")
    match [at for at, digit in enumerate(first) if digit != second[at]]:
        case [_]:
            return Evidence.DIGIT
        case [at, after] if (
            after == at + 1 and first[at] + first[after] == second[after] + second[at]
        ):
            return Evidence.TRANSPOSED_DIGITS
    return None


def _is_shifted(given: Tree, wanted: Tree) -> bool:
    first, second = value(given), value(wanted)
    if not isinstance(first, Fraction) or not isinstance(second, Fraction) or not second:
        return False
    return any(first / second == Fraction(10) ** shift for shift in range(-4, 5) if shift)


def _swaps_operation(given: Statement, correct: str) -> bool:
    """Whether the wrong number is what the correct working gives with one operation changed."""
    given = given.value if isinstance(given, Named) else given
    if not isinstance(given, Quantity) or variables(given.tree):
        return False
    for side in map(read, correct.split("\n")[-1].split("=")[:-1]):
        # Among many operations, some swap would match by chance.
        swaps = list(_with_one_swap(side.tree)) if isinstance(side, Quantity) else []
        if len(swaps) <= 6 and any(_gives(tree, given.tree) for tree in swaps):
            return True
    return False


def _gives(tree: Tree, number: Tree) -> bool:
    try:
        return equal(tree, number)
    except NotMathsError:  # the swap divided by zero
        return False


def _with_one_swap(tree: Tree) -> Iterator[Tree]:
    match tree:
        case Operation(operator, (left, right)):
            others = "*" if operator == "^" else "+-*/".replace(operator, "")
            yield from (Operation(other, (left, right)) for other in others)
            yield from (Operation(operator, (new, right)) for new in _with_one_swap(left))
            yield from (Operation(operator, (left, new)) for new in _with_one_swap(right))
