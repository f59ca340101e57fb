"""Cleaning a register's cells of leftover HTML and of placeholders such as N/A."""

import re
from html import unescape

from hardway.collection.text import fold
from hardway.exchange import stray_html
from hardway.markup.scripts import as_script

_PLACEHOLDERS = {
    *("", "n/a", "n.a", "na", "#n/a", "none", "null", "nil", "unknown", "tbd", "tbc", "various"),
    *("not specified", "unspecified", "not applicable", "not available", "not set"),
    *("无", "無", "暂无", "暫無", "不适用", "不適用", "未指定", "待定"),
}
_POINTER = re.compile(
    r"see (the )?(lesson|recommendation)(\(s\)|s)?( learned)?( above| below)?\W*", re.I
)
_LEVELS = " » "

_UNSEEN = re.compile(r"<!--|<(script|style)\b[^<>]*+>", re.IGNORECASE)
_ADDRESS = re.compile(r"""href\s*+=\s*+["']?(https?:[^"'\s<>]++)""", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{2,8};")
_BARE_SIGN = re.compile(r"(?<!\S)[&<>](?!\w)")
_BEFORE = {"li": "\n- ", "br": "\n", "hr": "\n\n", **dict.fromkeys(stray_html.BLOCKS, "\n\n")}
_AFTER = {**_BEFORE, "li": "", "tr": "\n", "td": " ", "th": " "}
_ALIGNMENTS = {"sup": "superscript", "sub": "subscript"}


def cleaned(cell: str) -> str:
    """Without stray HTML, and empty if it only says that there is nothing to say."""
    if stray_html.tags_in(cell).markup:
        cell = _ENTITY.sub(lambda entity: unescape(entity[0]), _as_text(_without_unseen(cell)))
    elif "&" in cell and not _is_about_entities(cell):
        cell = _ENTITY.sub(lambda entity: unescape(entity[0]), cell)
    cell = cell.replace("\xa0", " ").strip()
    return "" if len(cell) < 20 and fold(cell).strip(" .。-–—?()[]/") in _PLACEHOLDERS else cell


def stage(cell: str) -> str:
    """A stage may have levels, each with its own placeholder: "Not Applicable » Phase B"."""
    return _LEVELS.join(filter(None, map(cleaned, cell.split(_LEVELS.strip()))))


def is_pointer(cell: str) -> bool:
    """Whether it only sends the reader to the next column."""
    return bool(_POINTER.fullmatch(cell))


def _is_about_entities(cell: str) -> bool:
    """Text that a form has escaped holds no bare & or <, and no "&nbsp;" as a word."""
    entities = list(_ENTITY.finditer(cell))
    spoken_of = (e[0] == cell or (e[0] == "&nbsp;" and stray_html.is_a_word(e)) for e in entities)
    return bool(_BARE_SIGN.search(cell)) or any(spoken_of)


def _without_unseen(html: str) -> str:
    """Without the comments, scripts and styles that come with text pasted from Word."""
    parts, done = [], 0
    while start := _UNSEEN.search(html, done):
        closing = re.compile(f"</{start[1]}>" if start[1] else "-->", re.IGNORECASE)
        if not (end := closing.search(html, start.end())):
            break
        parts.append(html[done : start.start()])
        done = end.end()
    return "".join(parts) + html[done:]


def _as_text(html: str) -> str:
    parts: list[str] = []
    done, previous = 0, None
    for tag in stray_html.tags_in(html).markup:
        words, name = html[done : tag.start()], stray_html.name_of(tag)
        mark = (_AFTER if tag["closing"] else _BEFORE).get(name, "")
        if previous and tag["closing"] and stray_html.name_of(previous) == name:
            words = as_script(_with_address(words, previous), _ALIGNMENTS.get(name, ""))
        if parts and parts[-1].endswith(("\n", "- ")):
            words = words.lstrip()
            mark = "" if parts[-1] == _BEFORE["li"] and not words and name == "p" else mark
        parts += filter(None, [words.rstrip() if "\n" in mark else words, mark])
        done, previous = tag.end(), tag
    rest = html[done:].lstrip() if parts and parts[-1].endswith("\n") else html[done:]
    return re.sub(r"\n{3,}", "\n\n", "".join(parts) + rest)


def _with_address(words: str, tag: re.Match[str]) -> str:
    if not (link := _ADDRESS.search(tag[0])):
        return words
    return link[1] if words.strip() in link[1] else f"{words.strip()} ({link[1]})"
