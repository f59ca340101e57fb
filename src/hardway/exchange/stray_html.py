"""HTML in a table's cell: the tags that mark its text up, and those that it only mentions."""

import re
from collections.abc import Sequence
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
_HARD_SPACE = re.compile(r"\S&nbsp;|&nbsp;\w")
_OF_HTML = re.compile(r"\b(HTML|html|tags?)\b|标签|標籤")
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
        is_markup = tag in paired or _works_alone(tag, bool(paired), has_text)
        (found.markup if is_markup else found.mentioned).append(tag)
    return found


def is_marked_up(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a good part of a table's rows use HTML, and they are not cards about it."""
    used = about = broken = 0
    for cells in rows:
        found = list(map(tags_in, cells))
        mentions = [tag for tags in found for tag in tags.mentioned]
        breaks = [tag for tag in mentions if name_of(tag) == "br" and tag.start()]
        broken += bool(breaks)
        if any(tags.markup for tags in found) or any(map(_HARD_SPACE.search, cells)):
            used += 1
            about += any(_OF_HTML.search(_TAG.sub("", cell)) for cell in cells)
        else:
            about += len(mentions) > len(breaks)
    if broken > max(1, len(rows) / 2):  # "one <br> two" in most rows is a line break.
        used += broken
    return used > len(rows) / 3 and used > 2 * about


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


def _works_alone(tag: re.Match[str], beside_pairs: bool, beside_text: bool) -> bool:
    name = name_of(tag)
    if name == "img":
        return "src" in (tag["values"] or "").lower() and "..." not in tag[0]
    if name in _EMPTY:
        return beside_pairs or (beside_text and not is_a_word(tag))
    if name not in _KNOWN or is_a_word(tag) or tag.string[tag.start() - 1 : tag.start()].isalnum():
        return False
    # Browsers close <p> and <li> by themselves, and a field's limit cuts off closing tags.
    is_left_open = '"' in tag[0] or tag[0].lower() in ("<p>", "<li>")
    return (beside_text and is_left_open) or (beside_pairs and name in BLOCKS)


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
