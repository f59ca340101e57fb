"""HTML in a table's cell: the tags that mark its text up, and those that it only mentions."""

import re
from html import escape
from typing import NamedTuple

BLOCKS = {"p", "div", "ul", "ol", "table", "blockquote", "pre", *(f"h{n}" for n in "123456")}
_EMPTY = {"br", "hr", "img"}
_KNOWN = {
    *BLOCKS,
    *_EMPTY,
    *("a", "b", "i", "u", "s", "em", "strong", "span", "font", "sub", "sup", "code", "small"),
    *("li", "tr", "td", "th", "tbody", "thead", "ruby", "rb", "rt", "center", "mark", "o:p"),
}
# A code span, or a tag. In "a <b and c> d" and "pressure <limit" the brackets are text.
_TAG = re.compile(
    r"`[^`\n]++`|<(?P<closing>/?)(?P<name>[a-z][a-z\d:]*+)(?P<values>\s++[\w:-]++\s*+=[^<>]*+)?\s*+/?>",
    re.IGNORECASE,
)
_SENTENCE_GOES_ON = re.compile(r" [a-z]|[?.,]")
_JOINING_WORD = re.compile(r"\s*+(\.\.\.|…|(?<=\s)(and|or|with|to)\s++)?")


class Tags(NamedTuple):
    markup: list[re.Match[str]]
    mentioned: list[re.Match[str]]


def tags_in(cell: str) -> Tags:
    """Markup comes in pairs, or breaks a line. `List<U>` and a cell of `<br>` alone do neither."""
    tags = [tag for tag in _TAG.finditer(cell) if tag["name"]] if "<" in cell else []
    known = [tag for tag in tags if name_of(tag) in _KNOWN]
    paired = _paired(known)
    has_text = bool(tags) and bool(_TAG.sub("", cell).strip())
    found = Tags([], [])
    for tag in tags:
        if tag in paired or name_of(tag) not in _KNOWN:
            is_markup = tag in paired
        elif name_of(tag) == "img":
            is_markup = "src" in (tag["values"] or "").lower() and "..." not in tag[0]
        else:
            # Browsers close these by themselves, and a field's limit cuts off closing tags.
            may_be_alone = (
                name_of(tag) in _EMPTY or '"' in tag[0] or tag[0].lower() in ("<p>", "<li>")
            )
            may_be_alone |= bool(paired) and name_of(tag) in BLOCKS
            is_markup = may_be_alone and (bool(paired) or (has_text and not is_a_word(tag)))
        (found.markup if is_markup else found.mentioned).append(tag)
    return found


def name_of(tag: re.Match[str]) -> str:
    return tag["name"].lower()


def is_a_word(found: re.Match[str]) -> bool:
    """Whether a tag or entity stands in a sentence as a word would: "Use <br> sparingly"."""
    before = found.string[max(found.start() - 1, 0) : found.start()]
    return before in ("", " ") and bool(_SENTENCE_GOES_ON.match(found.string, found.end()))


def with_mentions_escaped(html: str) -> str:
    """So that `List<U>` is still seen in a field that is stored as HTML."""
    parts, done = [], 0
    for tag in tags_in(html).mentioned:
        if name_of(tag) != "br" or tag[0] == html:
            parts += [html[done : tag.start()], escape(tag[0], quote=False)]
            done = tag.end()
    return "".join(parts) + html[done:]


def _paired(tags: list[re.Match[str]]) -> set[re.Match[str]]:
    """Unless every pair is as empty as `<b> and </b>`, which only shows how one is written."""
    opened: dict[str, list[re.Match[str]]] = {}
    paired, holds_text = set(), False
    for tag in tags:
        waiting = opened.setdefault(name_of(tag), [])
        if not tag["closing"]:
            waiting.append(tag)
        elif waiting:
            paired |= {start := waiting.pop(), tag}
            holds_text |= not _JOINING_WORD.fullmatch(tag.string, start.end(), tag.start())
    return paired if holds_text else set()
