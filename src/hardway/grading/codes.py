"""Short answers with rules of their own: options, true or false, chemistry, code and pinyin."""

import re
import unicodedata

from hardway.grading import pinyin
from hardway.grading.verdict import Verdict, doubt, right_if

_ELEMENTS = (
    "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
    "Br Kr Rb Sr Y Zr Nb Mo Ag Cd In Sn Sb I Xe Cs Ba Hf W Os Pt Au Hg Pb Bi Po Ra U Pu Cf"
)
FORMULA = rf"(?:\d*\(?(?:{_ELEMENTS.replace(' ', '|')})(?:\d*\))?)+\d*"
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "correct", "对", "對", "正确", "正確", "✓", "√"), True),
    **dict.fromkeys(("false", "f", "no", "incorrect", "错", "錯", "错误", "錯誤", "✗"), False),
}
# Signs of program code, which the rules for maths and prose would read as others or as punctuation.
OPERATOR = re.compile(
    r"[=!]==|==|:=|[-+*/]=|&&|::|\?\.(?=\w)|(?<= )\?\?(?= )|(?<=[A-Za-z_])\[(?=\w)"
    r"|(?<![\w)!])!(?=[\w(])|(?<![\w.])\.{3}(?=[a-z_]+\b(?! ))|(?<![^ /])\.\.(?![^ /])"
    r"|(?:(?<=\b[knrx])|(?<=\b[knrx] )|(?<=\d\)))!(?!=)"  # a factorial
)


def compare_operators(expected: str, typed: str) -> Verdict | None:
    """The verdict when nothing but the signs of code tells two texts apart, otherwise None."""
    if OPERATOR.findall(expected) == OPERATOR.findall(typed):
        return None
    first, second = (re.findall(r"\w+", re.sub(" and ", " ", text)) for text in (expected, typed))
    return Verdict.WRONG if first == second else None


def compare_codes(expected: str, typed: str) -> Verdict | None:
    """The verdict when one of the rules applies, otherwise None."""
    first, second = (text.lower().rstrip(".。!") for text in (expected, typed))
    if first in ("true", "false") and second in _TRUTH:
        return right_if(_TRUTH[first] == _TRUTH[second])
    if first in _TRUTH and _TRUTH[first] == _TRUTH.get(second) and first != second:
        return Verdict.UNSURE  # the card may ask for this very word
    rules = (_compare_options, _compare_symbols, _compare_pinyin)
    return next(filter(None, (rule(expected, typed) for rule in rules)), None)


def _compare_symbols(expected: str, typed: str) -> Verdict | None:
    """Case counts in genotypes such as Aa, and between formulas such as Co and CO."""
    formulas = re.fullmatch(FORMULA, expected) and re.fullmatch(FORMULA, typed)
    if expected.lower() == typed.lower():
        genotype = re.fullmatch(r"(?i)(?!ii|xx)(?:([a-z])\1)+", expected)
        return Verdict.UNSURE if expected != typed and (formulas or genotype) else None
    # The same symbols in another order may be the same compound, as CH3COOH is HOOCCH3.
    if formulas and len(expected + typed) < 12 and sorted(expected) != sorted(typed):
        return Verdict.WRONG
    return None


def _compare_pinyin(expected: str, typed: str) -> Verdict | None:
    spelled = [
        pinyin.with_tone_marks(text) if pinyin.is_numbered(text) else text.lower()
        for text in (expected, typed)
    ]
    first, second = (re.sub(r"\W", "", text) for text in spelled)
    is_pinyin = pinyin.has_tones(spelled[0]) or any(map(pinyin.is_numbered, (expected, typed)))
    if is_pinyin and _toneless(first) == _toneless(second):
        return right_if(first == second)
    return None


def _toneless(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in text)


def _compare_options(expected: str, typed: str) -> Verdict | None:
    """Letters of a multiple-choice answer, such as "(B)" or "A, C and D"."""
    wanted, chosen = _letters(expected), _letters(typed)
    is_word = re.search(r"[A-Ea-e][a-e]|([A-E])\1", expected)
    if not wanted or not chosen or is_word:
        return None
    if sorted(wanted) != sorted(chosen) or wanted == chosen:
        return right_if(wanted == chosen)
    if wanted != sorted(set(wanted)):
        return Verdict.WRONG  # B, A, D, C puts steps in order
    return doubt(Verdict.RIGHT, "".join(wanted) in ("ABC", "ABCD", "ABCDE"))


def _letters(text: str) -> list[str]:
    text = re.sub(r"(?i)^(?:options?|choices?|选项?|選)| and |[和&\s,;().。]", "", text)
    return list(text.upper()) if re.fullmatch("[A-Ea-e]{1,5}", text) else []
