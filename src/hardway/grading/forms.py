"""The shorter forms in which an expected answer may be given."""

import re

from hardway.grading.codes import FORMULA
from hardway.grading.maths import compare_maths
from hardway.grading.pinyin import is_numbered, may_be_pinyin
from hardway.grading.solutions import closing_amount, result
from hardway.grading.statements import Quantity, read
from hardway.grading.verdict import Verdict
from hardway.grading.words import CJK, words

_MAX_FORMS = 40
_MAX_TERM_WORDS = 5
_KANA_WORD = r"[\u3041-\u30ff~〜(); /]{1,24}"
_VERB = (
    r"(?:absorb|allow|carry|carrie|cause|contain|control|convert|defend|describe|make|measure"
    r"|produce|protect|provide|pump|regulate|release|store|transfer|transport|turn|use)s?"
)
_ASIDE = r"(?:^| |(?<=[^\x00-\x7f]))\(([^()]*)\)(?![\w(^])"
_EXPLANATION = (
    r",? (?:because|since|due to)\b|, (?:which|who|where|whose|meaning|also|i\.e|e\.g|such as)\b"
    r"|, not\b|[;,] (?:it|they) (?=\w+ \w)"
    r"| ?— ?| -- |(?<=[a-z]{2}) - (?=[A-Za-z]+ \w+ )|,?因为|,?因為|,即"
)
_OPENER = (
    r"(?i)(?:well|oh|ah|so|sorry|excuse me|look|however|now|then|first|today|tomorrow|yesterday"
    r"|in fact|of course|actually|finally|usually|(?:un)?fortunately), "
)
_COPULA = (
    r"\b(?:is|are|was|were)(?: (?:called|known as|named|termed))? "
    r"|(?<= )(?:equals|called|known as) "
)
_CLAUSE = r"\b(?:that|which|where|who|whose)\b"
_NEGATED = r"(?i)\b(?:not|no|never|neither|false|myth|if|unless|when|and|but|while)\b|n't"


def forms(expected: str, question: str = "") -> list[str]:
    """`expected` itself, then each part of it that is a whole answer."""
    found = [expected, *vocabulary(expected, question)]
    if len(found) == 1:
        core = result(expected) or expected
        head = _head(core)
        bare = re.sub(_ASIDE, "", head).strip()
        found += [core, head, bare, *_named_thing(bare), *_aliases(head), closing_amount(expected)]
        found += [*_amounts(bare), *_predicate(bare, question)]
        if option := re.fullmatch(r"\(?([A-E])[.):] (?![a-z]+$)(.{2,})", bare):
            found += option.groups()
        if core.startswith(f"{head}: "):
            found.append(core.removeprefix(f"{head}: "))  # the definition of the term
    return [form for form in dict.fromkeys(found) if form][:_MAX_FORMS]


def vocabulary(expected: str, question: str = "") -> list[str]:
    """The reading and each sense on a vocabulary card, or nothing for any other answer."""
    lines = expected.split("\n")
    has_reading = any(map(_is_reading, lines[:-1])) or _is_own_reading(question, expected)
    if has_reading and not re.search(f"[{CJK}=]", re.sub(_ASIDE, "", lines[-1])):
        separator = r"[,;|\n]| / "
    elif re.fullmatch(r"to [^,;\n]+(?:[,;] to [^,;\n]+)+", re.sub(_ASIDE, "", expected)):
        separator = "[,;]"
    elif re.fullmatch(r"[a-z-]{2,}(?: [a-z]+)?(?:;| /) [a-z-]{2,}(?: [a-z]+)?", expected):
        separator = ";|/"
    else:
        return []
    senses = re.split(rf"(?:{separator})(?![^()]*\))", expected)
    bare = [re.sub(r"\([^()]*\)", "", sense) for sense in senses]
    opened = [re.sub(r"[()]", "", sense) for sense in senses]
    return [" ".join(form.split()) for form in (*bare, *opened, *lines) if form.strip()]


def _is_reading(line: str) -> bool:
    is_cjk = re.fullmatch(rf"[{CJK}~〜(); ,/]{{1,20}}", line)
    return bool(is_cjk) or is_numbered(line) or (may_be_pinyin(line) and len(line.split()) <= 4)


def _is_own_reading(question: str, expected: str) -> bool:
    """Whether a word in kana, which needs no reading under it, is being asked for its meaning."""
    belongs_together = re.search(r" and \w+$|\d|(?<!etc)(?<!\.)[.?]$", re.sub(_ASIDE, "", expected))
    return bool(re.fullmatch(_KANA_WORD, question)) and not belongs_together


def _predicate(text: str, question: str) -> list[str]:
    """A sentence without the subject that the question names, as in "What do veins do?"."""
    found = re.fullmatch(rf"((?:\S+ ){{1,4}}?)({_VERB} .+)", text)
    if not found or re.search(_NEGATED, found[1]):
        return []
    subject, asked = set(words(found[1])) - {"a", "an", "the"}, set(words(question))
    is_choice = asked & {"or", "which"}  # then the subject is the answer
    is_filler = subject <= {"it", "they"} and not _is_short(found[2])
    is_implied = is_filler or (subject <= asked and not is_choice)
    return [found[2], f"they {found[2]}"] if is_implied else []


def _head(text: str) -> str:
    """The answer without the explanation that follows it."""
    if text.endswith("?") or re.match(_OPENER, text):
        return text  # the comma of "Sorry, it is late" leads to the point, not to an explanation
    text = re.split(_EXPLANATION, text)[0]
    if found := re.match(r"(?i)(yes|no|true|false|对|错|正确|错误)[,.;:。\n]", text):
        return found[1]
    found = re.fullmatch(r"(?s)([^,:\n]+?)(\. |: |\n|, (?=(?:the|an?) ))(.+)", text)
    if not found or (re.match(r"(?i)(?:the|an?) ", found[1]) and found[2] == ", "):
        return text
    head, rest = found[1], found[3]
    is_list = found[2] != ". " and re.search(r",| and |\n", rest)
    explains = len(rest.split()) >= max(4, 2 * len(head.split())) and not is_list
    is_label = found[2] == ": " and re.search(r"[\d=]", rest)
    abbreviated = found[2] == ". " and len(head.split()[-1]) < 3
    return head if explains and not is_label and not abbreviated and _is_short(head) else text


def _aliases(text: str) -> list[str]:
    """Another name in brackets. "Mercury (planet)" and "Paris (France)" have none."""
    found = re.fullmatch(r"([^()]+) \((?:(or|also|aka|also called) )?([^(),]+)\)\.?", text)
    if not found:
        return []
    term, alias = found[1], found[3]
    abbreviates = any(
        re.fullmatch("[A-Z]{2,6}", short) and short[0] == long[0].upper()
        for short, long in ((term, alias), (alias, term))
    )
    both_plural = " " in term and " " not in alias and term[-1] == alias[-1] == "s"
    is_formula = re.fullmatch(FORMULA, alias) and not re.fullmatch("[A-Z]+", alias)
    same_number = compare_maths(term, alias) is Verdict.RIGHT
    known = found[2] or abbreviates or is_formula or same_number
    return [alias] if known or (both_plural and alias.islower()) else []


def _amounts(text: str) -> list[str]:
    """The one measurement in "About 12 km" or "Water freezes at 0 °C"."""
    if found := re.fullmatch(
        r"(?i)(?:about |approximately |roughly |大?[约約]|[~≈] ?)(\d.*)", text
    ):
        return [found[1]]
    if re.fullmatch(r"\d{4}年", text):
        return [text[:-1]]
    found = re.fullmatch(r"([^\d,;\n]+ (?:at|about|approximately|takes|weighs)) (-?\d.*)", text)
    amount = found and not re.search(_NEGATED, found[1]) and read(found[2])
    return [found[2]] if found and isinstance(amount, Quantity) and amount.unit else []


def _named_thing(text: str) -> list[str]:
    """What a sentence names: Jupiter, in "The largest planet is Jupiter" and in its reverse."""
    text = text.rstrip(".。")
    if re.search(f"[{CJK}]", text):
        return _named_in_cjk(text)
    copulas = list(re.finditer(_COPULA, text))
    if not copulas or re.search(r"\n|[.;] ", text):
        return []
    subject, rest = text[: copulas[0].start()].strip(), text[copulas[0].end() :]
    definite = re.match(r"(?i)(?:the|this|these|it|they|its|their|there)\b|\w+'s ", subject)
    if subject and not re.search(_NEGATED, subject) and len(subject.split()) <= 3:
        if re.match(r"(?:the|an?) ", rest) and re.search(_CLAUSE, rest) and not _is_vague(subject):
            return [subject, rest]
        superlative = r"(?i)the (?:\w+est|most|least|first|last|only|main)\b"
        is_name = not definite or re.match("The [A-Z]", subject) or re.match(superlative, rest)
        describes = re.match(superlative, subject) or _is_vague(subject)
        if rest.startswith("the ") and is_name and not describes:
            return [subject, f"{rest} {copulas[0][0]}{subject}"]
    subject, rest = text[: copulas[-1].start()].strip(), text[copulas[-1].end() :]
    clauses = len(copulas) > 1 + len(re.findall(_CLAUSE, subject))
    if not subject or clauses or re.search(_NEGATED, re.split(_CLAUSE, subject)[0]):
        return []
    if re.search(r"(?i)^(?:he|she|we|you|i)$|^it is", subject):
        return []  # a sentence to translate
    reverse = [f"{rest} {copulas[-1][0]}{subject}"] if subject.startswith("The ") else []
    return [rest, *reverse]


def _named_in_cjk(text: str) -> list[str]:
    if text.startswith("是") and len(text) > 2 and text[1] not in "非否不的":
        return [text[1:]]
    if found := re.fullmatch(r"[^,。\n]+は([^,。は\n]{1,10})(?:です|である|だ)", text):
        return [found[1]]
    found = re.fullmatch(
        r"([^,。\n是]+?)(?:是|叫做|叫作|[称稱][为為]|等于|叫|[为為](?=[-\dA-Za-z]))([^,。\n是]+)",
        text,
    )
    if not found or re.search("[不没沒非但我你他她]", found[1]):
        return []
    subject, rest = found[1], found[2]
    describes = re.search("[的最]", rest[:-1]) and not re.search("[的最这這]", subject)
    return [subject] if describes else [rest]


def _is_short(text: str) -> bool:
    return len(text.split()) <= _MAX_TERM_WORDS


def _is_vague(subject: str) -> bool:
    nouns = "it|this|that|they|these|there|he|she|answer|result|reason|cause|process|problem"
    return bool(re.search(rf"(?i)\b(?:{nouns})$", subject))
