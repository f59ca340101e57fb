"""Recognise pinyin, whose tones count where other accents do not."""

import re
import unicodedata

_TONES = "\u0304\u0301\u030c\u0300"
# Which finals follow which initials is what tells "shì" and "rén" from "café" and "Bogotá".
_SYLLABLE = (
    r"(?:[bpm](?:i(?:ao|an|ng|[enu])?|a(?:ng|[ino])?|e(?:ng|[in])|ou?|u)|me"
    r"|f(?:a(?:ng|n)?|e(?:ng|[in])|ou?|u)"
    r"|[dtnl]i(?:ang|ao|an|ng|[aenu])?|[nl]ve?"
    r"|(?:[zcs]h?|r)i"
    r"|(?:[zcs]h?|[dtnlgkhr])(?:a(?:ng|[ino])?|e(?:ng|[in])?|o(?:ng|u)|u(?:ang|a[in]?|[ino])?)"
    r"|[jqx](?:i(?:ang|ong|ao|an|ng|[aenu])?|u(?:an|[en])?)"
    r"|y(?:a(?:ng|[no])?|e|i(?:ng|n)?|o(?:ng|u)|u(?:an|[en])?)"
    r"|w(?:a(?:ng|[in])?|e(?:ng|[in])|[ou]))"
)
_OPENING = r"(?:a(?:ng|[ino])?|e[inr]?|ou?)"
_WORD = rf"(?:{_SYLLABLE}|{_OPENING}){{1,6}}r?"
_HAN = "[\u3400-\u9fff]"
# Spanish, French, Italian and Portuguese have words that are also pinyin, such as tú, là and chá.
# None of theirs has these marks, letters or endings.
_ONLY_CHINESE = (
    r"[āēīōūǖǎěǐǒǔǚǘǜ]|zh|sh|w|^[xy]|q(?!u[eéi])|ng(?![eéèilru])|zi$|[àìòù]\w|á[io]|óu|u[ìí]|iú"
    r"|^[a-z]*(?:[éè]i|èr)$|^(?!cuán)[a-z]+[áéíóúè]n$"
)


def is_pinyin(word: str) -> bool:
    """Whether a lower-case word is spelt as pinyin is, with its tone marks where they belong."""
    decomposed = unicodedata.normalize("NFD", word)
    letters = re.sub(f"[{_TONES}]", "", decomposed).replace("u\u0308", "v")
    # A first syllable is never toneless, which rules out "Panamá".
    opens_with_tone = re.match(f"[^aeiou]*[aeiou\u0308]+[{_TONES}]", decomposed)
    # The mark goes on the a, e or o of a syllable, and on the first of those: not "día" or "où".
    misplaced = re.search("[íìúù][aeo]|[aeo][íìúù]", word)
    return bool(opens_with_tone and not misplaced and re.fullmatch(_WORD, letters[:24]))


def may_be_pinyin(text: str) -> bool:
    marked = _marked_words(text)
    return bool(marked) and all(map(is_pinyin, marked))


def has_tones(text: str, card: str = "", typed: str = "") -> bool:
    """Whether the accents in `text` are tones, by its spelling or by the characters on its card.

    They count too against `typed` pinyin with a mark that `text` lacks, such as dá for dà.
    """
    return may_be_pinyin(text) and bool(
        re.search(_HAN, text + card)
        or (may_be_pinyin(typed) and set(_marked_words(typed)) - set(_marked_words(text)))
        or any(re.search(_ONLY_CHINESE, word) for word in _marked_words(text))
    )


def _marked_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if re.search("[à-ǜḀ-ỿ]", word)]


def is_numbered(text: str) -> bool:
    """Whether `text` is wholly pinyin with tone numbers, such as "ni3 hao3"."""
    letters = text.lower().replace("u:", "v").replace("ü", "v")
    syllables = re.findall(r"[a-z]+", letters)
    return bool(re.fullmatch(r"(?:[a-z]+[0-5][ ']?)+[a-z]*[.!?]?", letters)) and all(
        re.fullmatch(rf"(?:{_SYLLABLE}|{_OPENING})r?|r", syllable) for syllable in syllables
    )


def with_tone_marks(text: str) -> str:
    """Respell numbered pinyin: nv3 hai2 gives nǚ hái."""
    text = text.lower().replace("u:", "ü").replace("v", "ü")
    return unicodedata.normalize("NFC", re.sub(r"([a-zü]+)([0-5])", _mark, text))


def _mark(found: re.Match[str]) -> str:
    syllable, tone = found[1], int(found[2])
    vowel = re.search(r"[ae]|o(?=u)|[iouü](?![aeiou])", syllable)
    if not vowel or tone in (0, 5):
        return syllable
    return syllable[: vowel.end()] + _TONES[tone - 1] + syllable[vowel.end() :]
