"""Split an answer into the words, numbers and signs that carry its meaning."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from hardway.grading.numerals import with_digits

CJK = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "œ": "oe", "æ": "ae", "ı": "i", "ё": "е"})
_IRREGULAR = {"can't": "can not", "cannot": "can not", "won't": "will not", "i'm": "i am"}
_ORDINAL_NAMES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ORDINALS = _ORDINAL_NAMES.split()
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\b(do|does|did|is|are|was|were|has|have|had|could|should|would|must)n'?t\b", r"\1 not"),
    (r"\b(it|that|he|she|there|what|who)'s\b", r"\1 is"),
    (r"\b(we|you|they)'re\b", r"\1 are"),
    (r"\b(i|we|you|they)'ve\b", r"\1 have"),
    (r"\b(i|we|you|they|he|she|it)'ll\b", r"\1 will"),
    (r"(?<=\w)'(?=\w)", ""),
    (r"(?<=\b[a-z])\.(?=[a-z]\b)", ""),  # U.S.A.
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r" & ", " and "),
    (r"\^\(?(\d?[+-])\)?(?![\w(])", r"\1"),  # the charge of an ion
    (r"(?:from )?\b(\d{4}) to (\d{4})\b", r"\1 \2"),
    (r"(?<=\d )bce\b", "bc"),
    (r"(?<=\d )ce\b", "ad"),
    (rf"\b(?:{'|'.join(_ORDINALS)})\b", lambda found: f"{_ORDINALS.index(found[0]) + 1}th"),
    (r"(?<=\d)(?:st|nd|rd)\b", "th"),
    # A hyphen joins words or spans years. Any other dash is a minus or a charge.
    (r"(?<=[^\W\d]{2})-(?=\w)|(?<=\w)-(?=[^\W\d]{2})|(?<=\d{3})-(?=\d)", " "),
    (r"(?<=[^\W\d]{2}) -+ (?=[^\W\d])|^- (?=[^\W\d]{2})", " "),
    (r"(?<=[^\W\d]{3}) ?/ ?(?=[^\W\d]{2})", " or "),
    # Brackets count in Ca(OH)2 and 2(x+3), but not around an aside.
    (r"(?<=[a-z0-9])\(([^()]*)\)|\(([^()]*(?:[-+*/^]|\d, ?\d)[^()]*)\)", r"⟨\1\2⟩"),
    (r"(?<=\b[a-z0-9])'+", lambda found: "′" * len(found[0])),
)
_SIGNS = r"[-+*/^=<>%#@$&|~_⟨⟩′]|!(?==)|(?<=\d)!|(?<=\d):(?=\d)|[\[\]](?=\d)|(?<=\d)[\[\]]"
_TOKEN = re.compile(rf"\d+(?:\.\d+)*|(?<!\w)\.\d+|[{CJK}]|{_SIGNS}|[^\W\d_{CJK}]+|(\S)")


def words(text: str, *, strict_accents: bool = False) -> list[str]:
    """Lower-case words, with one item for each Chinese or Japanese character."""
    return list(_words(text, strict_accents))


@lru_cache(maxsize=512)  # one verdict splits the same few texts hundreds of times
def _words(text: str, strict_accents: bool) -> tuple[str, ...]:
    text = re.sub(r"(?i)(?<=[a-z]{3} )(?:ii+|iv|vi+|ix|i$)\b", _from_roman, text)  # Henry VIII
    text = re.sub(r"\b(?:can't|cannot|won't|i'm)\b", lambda m: _IRREGULAR[m[0]], text.casefold())
    text = with_digits(text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    found: list[str] = []
    word_end = -1
    for token in _TOKEN.finditer(text):
        category = unicodedata.category(token[0][0])[0]
        # `\w` leaves out the vowel signs of scripts such as Hindi and Thai.
        if token.start() == word_end and (
            category == "M" or (category == "L" and unicodedata.category(found[-1][-1])[0] == "M")
        ):
            found[-1] += token[0]
        elif not token[1] or category == "S":
            found.append(token[0])
        else:
            continue
        word_end = token.end()
    return tuple(found if strict_accents else map(_without_accents, found))


def _from_roman(found: re.Match[str]) -> str:
    numeral = found[0].upper()
    return str(_ROMAN.index(numeral) + 1) if numeral in _ROMAN else found[0]


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    decomposed = unicodedata.normalize("NFD", word.translate(_LETTERS))
    # Only Latin and Greek marks are accents. Kana voicing and the breve of й make other letters.
    bare = re.sub("(?<=[a-zα-ω])[\u0300-\u036f]+|\u0301", "", decomposed)
    return unicodedata.normalize("NFC", bare)
