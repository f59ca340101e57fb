"""The hashcards style: `Q:` with `A:`, and `C:` with deletions in square brackets."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from hardway.collection.note_types import CLOZE
from hardway.exchange.markdown_decks.found import (
    Found,
    deletion,
    front_matter,
    lines,
    masked,
    replaced,
    without_comments,
)
from hardway.markup import cloze

_LABEL = re.compile(r"([QAC])[:：]")
_HEADING = re.compile(r"#{1,6} ")
_WRAPPED = re.compile(
    r"^(?![|#>]|\0++$)[^\n]{45,}+(?<![ \\])\n(?![\s|#>]|[-*+] |\d++[.)] |\0++$|\Z)", re.MULTILINE
)
_WIDE = "\u2e80"  # from here on, scripts have no spaces between their words
_BRACKET = re.compile(r"!?\[\[[^\[\]]*+\]\]|!?\[[^\[\]]*+\]\([^()\n]*+\)|[\[\]]")


def is_style_of(text: str) -> bool:
    """Whether it holds even one whole card."""
    return any(
        cloze.ordinals(card.front) if card.type is CLOZE else card.front and card.back
        for card in parse(text)
    )


def parse(text: str) -> Iterator[Found]:
    """A question without an answer, or the reverse, is found too, so that it can be reported."""
    settings, body = front_matter(text)
    deck = _deck(settings)
    question: tuple[int, str] | None = None
    for line, label, written in _sections(without_comments(body)):
        if question and label != "A":
            yield Found(*question, deck=deck)
        if label == "A":
            yield Found(*(question or (line, "")), written, deck=deck)
        elif label == "C":
            yield Found(line, _unescaped(_with_deletions(written)), type=CLOZE, deck=deck)
        question = (line, written) if label == "Q" else None
    if question:
        yield Found(*question, deck=deck)


def _deck(settings: str) -> tuple[str, ...]:
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        if name := tomllib.loads(settings).get("name"):
            return (str(name),)
    return ()


def _sections(text: str) -> Iterator[tuple[int, str, str]]:
    """Each label with its line and the text up to the next label or rule."""
    start, label, held = 0, "", [""]
    for line in lines(text):
        found = None if line.is_code else _LABEL.match(line.text)
        # Lines of an answer may start with "A:", as those of a dialogue or a list of choices do.
        is_label = found and not (found[1] == label == "A")
        if not is_label and (line.is_code or line.text.strip() != "---"):
            held.append(line.text)
            continue
        if label:
            yield start, label, _joined(held)
        start, label, held = line.number, found[1] if found else "", [line.text[2:]]
    if label:
        yield start, label, _joined(held)


def _joined(held: list[str]) -> str:
    """A heading at the end belongs to the cards below it."""
    while len(held) > 1 and (not held[-1].strip() or (_HEADING.match(held[-1]) and any(held[:-1]))):
        held.pop()
    return _unwrapped("\n".join(held).strip())


def _unwrapped(text: str) -> str:
    """A line end is a space in hashcards and a break here, so prose that an editor wrapped is joined."""
    ends = (match.end() for match in _WRAPPED.finditer(masked(text)))
    return replaced(text, [(end - 1, end, "" if text[end - 2] > _WIDE else " ") for end in ends])


def _with_deletions(text: str) -> str:
    """Brackets in code and formulas are deletions only on a card that has no others."""
    spans = _bracketed(masked(text)) or _bracketed(re.sub(r"\\[\[\]]", "  ", text))
    numbered = enumerate(spans, start=1)
    return replaced(text, [(a, b, deletion(n, text[a + 1 : b - 1])) for n, (a, b) in numbered])


def _bracketed(text: str) -> list[tuple[int, int]]:
    """The outermost pairs that hold anything. Links and images are passed over."""
    spans, depth, start = [], 0, 0
    for sign in _BRACKET.finditer(text):
        if sign[0] == "[":
            start, depth = start if depth else sign.start(), depth + 1
        elif sign[0] == "]" and depth:
            depth -= 1
            if not depth and text[start + 1 : sign.start()].strip():
                spans.append((start, sign.end()))
    return spans


def _unescaped(text: str) -> str:
    r"""Here \[ is a bracket, where we would open a formula."""
    code = masked(re.sub(r"\\[\[\]]", "  ", text), formulas=False)
    signs = (m for m in re.finditer(r"\\[\\\[\]]", text) if code[m.start()] == " ")
    return replaced(text, [(*sign.span(), sign[0][1]) for sign in signs])
