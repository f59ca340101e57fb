"""Error types and importance: their names on screen, and the names accepted for them."""

import re
from enum import StrEnum

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection.text import fold
from hardway.grading import ErrorType, Evidence


class Importance(StrEnum):
    HIGH = "high"
    MID = "mid"
    LOW = "low"

    def raised(self) -> "Importance":
        return Importance.MID if self is Importance.LOW else Importance.HIGH


TYPE_NAMES = {
    ErrorType.CONCEPTUAL: Phrase("Conceptual"),
    ErrorType.FORMULA: Phrase("Formula"),
    ErrorType.ARITHMETIC: Phrase("Arithmetic"),
    ErrorType.REASONING: Phrase("Reasoning"),
    ErrorType.READING: Phrase("Reading the question"),
}
IMPORTANCE_NAMES = {
    Importance.HIGH: Phrase("High"),
    Importance.MID: Phrase("Medium"),
    Importance.LOW: Phrase("Low"),
}
EVIDENCE = {
    Evidence.SIGN: Phrase("the answers differ by a sign"),
    Evidence.DIGIT: Phrase("the answers differ by one digit"),
    Evidence.TRANSPOSED_DIGITS: Phrase("two digits are swapped"),
    Evidence.DECIMAL_POINT: Phrase("the decimal point is misplaced"),
    Evidence.UNIT: Phrase("the unit is wrong or missing"),
    Evidence.SWAPPED_OPERATION: Phrase("an operation is swapped"),
    Evidence.RECIPROCAL: Phrase("the fraction is upside down"),
    Evidence.MISSING_SOLUTION: Phrase("a solution is missing"),
    Evidence.EXTRA_SOLUTION: Phrase("one solution should have been ruled out"),
    Evidence.INEQUALITY: Phrase("the inequality sign is wrong"),
}

_TYPE_WORDS = {
    ErrorType.CONCEPTUAL: "conceptual concept concepts 概念 观念 觀念",
    ErrorType.FORMULA: "formula formulas formulae 公式",
    ErrorType.ARITHMETIC: "arithmetic calculation calculations computation computational 运算 運算 计算 計算",
    ErrorType.REASONING: "reasoning logic logical method 思路 推理",
    ErrorType.READING: "reading misread misreading 审题 審題 读题 讀題",
}
# What people put around those words. Anything more is an explanation, and not a type's name.
_AROUND_TYPE = re.compile(
    r"\b(the|question|errors?|mistakes?|slips?|gaps?|wrong|misunderstanding)\b|"
    r"[型类類性]|[错錯失][误誤]|[记記用看出][错錯]|不清楚?|不熟|不[对對]|混淆|模糊|[问問][题題]"
)
_IMPORTANCE_WORDS = {
    Importance.HIGH: "high important 高 重要 很重要 非常重要 重点 重點",
    Importance.MID: "mid medium middle normal med 中 中等 一般 普通",
    Importance.LOW: "low minor 低 次要 不重要",
}


def error_type(name: str) -> ErrorType:
    word = _AROUND_TYPE.sub("", fold(name)).strip()
    for found, words in _TYPE_WORDS.items():
        if word in words.split():
            return found
    raise HardwayError(
        "“{name}” is not an error type; choose conceptual, formula, arithmetic, reasoning or reading.",
        name=name,
    )


def importance(name: str) -> Importance:
    for found, words in _IMPORTANCE_WORDS.items():
        if fold(name) in words.split():
            return found
    raise HardwayError("“{name}” is not an importance; choose high, mid or low.", name=name)
