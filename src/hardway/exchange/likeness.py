"""How far two wordings look like one entry before and after an edit. `identity` weighs the result.

There is no dictionary to say that "captial" is no word and "Ireland" is one. So a change is graded
by how often typing makes it, and how seldom it leads from one word to another.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import takewhile
from operator import eq
from typing import NamedTuple, Self

from hardway.collection import text

_WIDE = "\u3040-\u9fff"  # scripts with no spaces, in which each sign is a token
# Words, and signs other than the punctuation of a sentence. That may be maths or code: 3.5, x != y.
_TOKEN = re.compile(
    rf"[{_WIDE}]|[^\W{_WIDE}]+|(?<=\d)[.,:!]|[.:?!](?=[A-Za-z=])|[^\w\s.,;:?!'’。、]"
)
_WORD = re.compile(rf"[{_WIDE}]{{2}}|[^\W\d{_WIDE}]\w+")
_ROMAN = re.compile("[ivx]+")
_SMALL = re.compile("a|(?!no)[a-z]{2,3}")
_PRODUCT = re.compile(r"\d+(?: ?[xX] ?\d+)+")  # 7x8, which is no label such as 7b
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"
_SOUNDS = str.maketrans("kzy", "csi")
_DOUBLED = re.compile(r"(.)\1+")
_VERDICTS = {"true", "false", "yes", "no", "correct", "incorrect", "right", "wrong", "正确", "错误"}
_SENTENCE = 3  # words
_PASSAGE = 12
# A row is compared only with the entries that hold its rarest words, which keeps the cost linear.
_RAREST_WORDS = 3
_MOST_HOLDING = 10  # entries; a word that more of them hold finds none


class Likeness(IntEnum):
    NONE = 0
    FAINT = 1  # the same short question with another answer, or a change that may make a new word
    ASKED = 2  # the same sentence with another answer
    RESPELT = 3  # a question of a word or two, with a slip in it and the same answer
    CLOSE = 4  # a letter added, lost or changed within a word, or words added to the answer
    SURE = 5  # swapped or doubled letters, accents, capitals, spacing or punctuation


class Prompt(NamedTuple):
    """A question and its answer, as tokens."""

    question: tuple[str, ...]
    answer: tuple[str, ...]

    @classmethod
    def of(cls, question: str, answer: str) -> Self:
        return cls(_tokens(question), _tokens(answer))

    def reversed(self) -> "Prompt":
        """For an answer so long that it tells its entry from all others."""
        return Prompt(self.answer, self.question)


def likeness(old: Prompt, new: Prompt, shares_answer: bool) -> Likeness:
    """An answer that other questions have too, such as "noun", tells no more than "True" does."""
    is_sentence = words(" ".join(old.question)) >= _SENTENCE
    is_telling = not (shares_answer or _is_stock(old.answer))
    question = _misspelt(old.question, new.question)
    if not question and is_telling and is_sentence:
        question = _small_word_apart(old.question, new.question)
    if question and not is_sentence and old.question != new.question:
        question = min(question, _most_for_words(old.question, new.question))
    if not (old.question and question):
        return Likeness.NONE
    if old == new:  # The change is elsewhere, as in a lesson's recommendation.
        return Likeness.CLOSE
    answer = _misspelt(old.answer, new.answer)
    if not _is_stock(old.answer) and _spaced(old.answer) in _spaced(new.answer):
        answer = max(answer, Likeness.CLOSE)
    if old.question != new.question:
        if is_telling or (question is Likeness.SURE and is_sentence):
            # "A desert is dry" and "A dessert is dry" may both be meant, so the answer counts too.
            most = Likeness.SURE if is_telling else Likeness.CLOSE
            return min(question, answer, most)
        is_a_slip = _misspelt(old.question, new.question) >= Likeness.CLOSE or not old.answer
        return min(answer, Likeness.FAINT) if is_a_slip else Likeness.NONE
    if answer >= Likeness.CLOSE:
        return answer
    if text.is_reference(asked := " ".join(old.question)) and not _PRODUCT.fullmatch(asked):
        return Likeness.NONE
    return Likeness.ASKED if is_sentence else Likeness.FAINT


def is_corrected(old: str, new: str) -> bool:
    """Whether a sentence has only had its typing put right."""
    return words(old) >= _SENTENCE and _misspelt(_tokens(old), _tokens(new)) >= Likeness.CLOSE


def words(written: str) -> int:
    return len(_WORD.findall(written.replace(" ", "") if _is_wide(written[:1]) else written))


def _tokens(written: str) -> tuple[str, ...]:
    # Not NFKC, which would make 23 of 2³.
    return tuple(_TOKEN.findall(unicodedata.normalize("NFC", written).translate(text.NARROW)))


def _spaced(tokens: tuple[str, ...]) -> str:
    return f" {' '.join(tokens)} "


def _is_stock(answer: tuple[str, ...]) -> bool:
    """A verdict, a number or a letter, which any number of questions have for their answer."""
    written = "".join(answer).casefold()
    return written in _VERDICTS or not _WORD.search(written)


def _misspelt(old: tuple[str, ...], new: tuple[str, ...]) -> Likeness:
    return Likeness.SURE if old == new else _typos(old, new) or _reworded(old, new)


def _most_for_words(old: tuple[str, ...], new: tuple[str, ...]) -> Likeness:
    """With no sentence around it, a short word's slip is often another word: мой and мои."""
    changed = {*map(str.casefold, old)} ^ {*map(str.casefold, new)}
    if (longest := max(map(len, changed), default=math.inf)) <= 3:
        return Likeness.NONE
    stands_alone = sum(map(str.isalpha, old)) < 2
    return Likeness.FAINT if longest <= 5 and stands_alone else Likeness.RESPELT


def _small_word_apart(old: tuple[str, ...], new: tuple[str, ...]) -> Likeness:
    """A word such as "the" that was left out or typed twice."""
    short, long = sorted((old, new), key=len)
    at = shared_start(short, long)
    if short != long[:at] + long[at + 1 :]:
        return Likeness.NONE
    return Likeness.FAINT if _SMALL.fullmatch(long[at]) else Likeness.NONE


def _reworded(old: tuple[str, ...], new: tuple[str, ...]) -> Likeness:
    """A long passage that keeps most of its words, and all of its numbers, names and signs."""
    if len(shared := {*old}.intersection(new)) < _PASSAGE:
        return Likeness.NONE
    changed = {*old, *new} - shared
    is_prose = all(token.isalpha() and token == token.lower() for token in changed)
    return Likeness.FAINT if is_prose and len(shared) >= 3 * len(changed) else Likeness.NONE


def _typos(old: tuple[str, ...], new: tuple[str, ...]) -> Likeness:
    if len(old) != len(new):
        is_spacing = "".join(old) == "".join(new) and not any(map(str.isdigit, (*old, *new)))
        return Likeness.SURE if is_spacing else Likeness.NONE
    changed = [(a, b) for a, b in zip(old, new, strict=True) if a != b]
    if len(changed) > 2 + len(old) // 10:
        return Likeness.NONE
    if len(changed) == 1 and len(old) >= 8 and all(map(_is_wide, changed[0])):
        return Likeness.FAINT
    return min(_slip(a, b) for a, b in changed)


def _slip(old: str, new: str) -> Likeness:
    """Between two words. In numbers, symbols and abbreviations, every sign means something."""
    a, b = old.lower(), new.lower()
    if a == b and (_is_spelt(old) or _is_spelt(new)):  # WHat; but AIDS and aids are two words
        return Likeness.FAINT if old.isupper() or new.isupper() else Likeness.SURE
    start = shared_start(a, b)
    end = shared_start(a[start:][::-1], b[start:][::-1])
    was, now = a[start : len(a) - end], b[start : len(b) - end]
    is_mistyped = len(was) == len(now) == 1 and _are_confused(was, now)
    if not all(map(_is_spelt, (old, new))):
        is_small = _SMALL.fullmatch(old) and _SMALL.fullmatch(new) and not _ROMAN.fullmatch(old)
        return Likeness.FAINT if is_small and is_mistyped else Likeness.NONE
    if _skeleton(old) == _skeleton(new) or (len(was) == 2 and was == now[::-1]):
        return Likeness.SURE
    longest = max(len(a), len(b))
    if _sound(old) == _sound(new):  # fotosynthesis
        return Likeness.CLOSE if longest >= 6 else Likeness.FAINT
    if len(was) > 1 or len(now) > 1:
        return Likeness.NONE
    if not start or longest < 4:  # cat, bat; Gambia, Zambia
        return Likeness.FAINT if is_mistyped else Likeness.NONE
    if was and now and not (old.islower() or is_mistyped):  # Iceland, Ireland; but Frence, France
        return Likeness.NONE
    if not end or (was and now and longest < 6):  # amigo, amiga; horse, house
        return Likeness.FAINT
    return Likeness.CLOSE


def _are_confused(a: str, b: str) -> bool:
    """Two vowels, or two keys side by side."""
    return {a, b} <= {*"aeiou"} or a + b in _KEY_ROWS or b + a in _KEY_ROWS


def shared_start(a: Sequence[str], b: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(eq, a, b))))


def _is_spelt(word: str) -> bool:
    rest = word[1:]
    return len(word) > 2 and word.isalpha() and rest == rest.lower() and not _ROMAN.fullmatch(word)


def _skeleton(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.casefold())
    return _DOUBLED.sub(r"\1", "".join(filter(str.isalpha, letters)))


def _sound(word: str) -> str:
    return _skeleton(word.lower().replace("ph", "f").translate(_SOUNDS))


def _is_wide(token: str) -> bool:
    return "\u3040" <= token <= "\u9fff"


class Lookalikes:
    """Finds the entries that rows look like, without comparing every row with every entry."""

    def __init__(self, rows: Mapping[int, Sequence[Prompt]], stored: Iterable[Prompt]) -> None:
        """`stored` is what all the entries now say, even those that will not be offered."""
        asked = (prompt for prompts in rows.values() for prompt in prompts)
        self._shared = _shared_answers(stored) | _shared_answers(asked)
        self._rows = rows
        self._entries: dict[int, Sequence[Prompt]] = {}
        self._holding: dict[Hashable, list[int]] = {
            key: [] for prompts in rows.values() for key in _keys(prompts)
        }

    def offer(self, entry_id: int, prompts: Sequence[Prompt]) -> None:
        for key in _keys(prompts):
            if (holding := self._holding.get(key)) is not None and len(holding) <= _MOST_HOLDING:
                holding.append(entry_id)
                self._entries[entry_id] = prompts

    def pairs(self) -> Iterator[tuple[int, int, Likeness]]:
        """A row, an entry that was offered, and how alike they are."""
        for row, prompts in self._rows.items():
            holders = (self._holding[key] for key in _keys(prompts))
            telling = (ids for ids in holders if 0 < len(ids) <= _MOST_HOLDING)
            # Ties go by id, so that an import does what its preview did.
            rarest = sorted(telling, key=lambda ids: (len(ids), ids))[:_RAREST_WORDS]
            for entry_id in sorted(set().union(*rarest)):
                grades = [
                    likeness(old, new, old.answer in self._shared)
                    for old in self._entries[entry_id]
                    for new in prompts
                ]
                if grade := max(grades):
                    yield row, entry_id, grade


def _shared_answers(prompts: Iterable[Prompt]) -> set[tuple[str, ...]]:
    counts = Counter(prompt.answer for prompt in set(prompts))
    return {answer for answer, count in counts.items() if count > 1}


def _keys(prompts: Sequence[Prompt]) -> set[Hashable]:
    """Each word, and each side as a whole."""
    sides = [side for prompt in prompts for side in prompt]
    return {*sides, *(token for side in sides for token in side)}
