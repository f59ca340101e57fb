"""Stricter rules for Markdown's blocks, so that a line of working such as "- 4 + 2" or "> 5" stays as typed."""

import re
from collections.abc import Callable, Iterator

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

from hardway.markup import marks
from hardway.markup.delimiters import formula_at

Rule = Callable[[StateBlock, int, int, bool], bool]

LOOKAHEAD = 30  # lines searched for a list's second item

_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|sqrt|exp|lim|mod")
_WORD = re.compile(r"(?<![\dA-Za-z])[A-Za-z]{3}|[^\W\d_A-Za-zΑ-ω²³]|`|\*\*|\]\(|\$[^\d\s]|\\\(")
_AMOUNT = re.compile(r"[-+−(]?[$€£¥]?\.?\d")
_NUMBER = re.compile(r"[$€£¥]?[\d .,/]*\d")
_ITEM = re.compile(r"(?:(?P<bullet>[-+*])|(?P<number>\d{1,4})\.)[ \t]+(?P<rest>\S.*)")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_LAID_OUT = re.compile(r"^[ \t]+\S|\S(?: {3}|\t)[ \t]*\S", re.MULTILINE)
_COLUMNS = re.compile(r"^[-=_]{3,} *$| \| |\S  +\S", re.MULTILINE)


def _has_words(text: str) -> bool:
    return bool(_WORD.search(_FUNCTION.sub("", text)))


def _line(state: StateBlock, number: int) -> str:
    if not 0 <= number < state.lineMax:
        return ""
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _later_items(state: StateBlock, first: int) -> Iterator[re.Match[str]]:
    for number in range(first + 1, min(first + LOOKAHEAD, state.lineMax)):
        line = _line(state, number)
        if line and state.sCount[number] <= state.sCount[first]:
            item = _ITEM.match(marks.unmarked(line))
            if item is None:
                return
            yield item


def _is_list(state: StateBlock, number: int) -> bool:
    item = _ITEM.match(marks.unmarked(_line(state, number)))
    if item is None:
        return False
    if _AMOUNT.match(item["rest"]) and _NUMBER.fullmatch(_line(state, number - 1)):
        return False  # the second row of a sum
    if state.listIndent >= 0 and state.sCount[number] < state.blkIndent:
        return True  # the next item of a list that is under way
    later = _later_items(state, number)
    if item["number"]:
        second = next(later, None)
        return second is not None and second["number"] == str(int(item["number"]) + 1)
    rests = [item["rest"], *(each["rest"] for each in later if each["bullet"] == item["bullet"])]
    if _AMOUNT.match(item["rest"]) and (len(rests) == 1 or item["bullet"] == "+"):
        return False
    return any(map(_has_words, rests))


def _is_quote(state: StateBlock, number: int) -> bool:
    line = marks.unmarked(_line(state, number))
    return line.startswith("> ") and not _AMOUNT.match(line[2:].lstrip()) and _has_words(line)


def _is_heading(state: StateBlock, number: int) -> bool:
    """Not "# of apples = 4" or "# 3", where the sign means "number"."""
    line = _line(state, number)
    return bool(re.match(r"#{2,6} +\S|# +(?!of\b|[\d\W]*$|.*=)", line)) and line[-1] != "#"


def _is_divider(state: StateBlock, number: int) -> bool:
    """Only with blank lines on both sides: under a sum, dashes are the line to add up to."""
    stands_alone = not _line(state, number - 1) and not _line(state, number + 1)
    return stands_alone and 0 < number < state.lineMax - 1 and _line(state, number)[:1] != "_"


def _is_fence(state: StateBlock, number: int) -> bool:
    return bool(re.fullmatch(r"`{3,} ?[\w+#.-]*|~~~[a-z]+", _line(state, number)))


def _is_table(state: StateBlock, number: int) -> bool:
    """Not when a row is wider than the header, since its last cells would be dropped."""

    def width(row: int) -> int:
        return len(_CELL_BORDER.findall(_line(state, row).removeprefix("|").removesuffix("|")))

    rule = _line(state, number + 1)
    if "|" not in rule or not rules_block.table(state, number, state.lineMax, True):
        return False
    row, widest = number + 2, width(number)
    while "|" in _line(state, row) and width(row) <= widest:
        row += 1
    return "|" not in _line(state, row)


def _only_when(applies: Callable[[StateBlock, int], bool], rule: Rule) -> Rule:
    def guarded(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        return applies(state, start) and rule(state, start, end, silent)

    return guarded


GUARDED = {
    "table": _only_when(_is_table, rules_block.table),
    "fence": _only_when(_is_fence, rules_block.fence),
    "blockquote": _only_when(_is_quote, rules_block.blockquote),
    "hr": _only_when(_is_divider, rules_block.hr),
    "list": _only_when(_is_list, rules_block.list_block),
    "heading": _only_when(_is_heading, rules_block.heading),
}


def display_formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which may be blank or look like list items."""
    position = state.bMarks[start] + state.tShift[start]
    found = formula_at(state.src, position, state.eMarks[end - 1])
    if found is None or not found.display:
        return False
    last = start + found.source.count("\n")
    if state.src[position + len(found.source) : state.eMarks[last]].strip():
        return False
    if not silent:
        lines = state.getLines(start, last + 1, state.blkIndent, False).strip()
        found = formula_at(lines, 0, len(lines)) or found  # now without a quote's markers
        token = state.push("block_formula", "", 0)
        token.content, token.markup, token.block = found.latex, found.source, True
        state.line = last + 1
    return True


def keep_layout(state: StateCore) -> None:
    """Keeps the spaces of indented text, and lines up sums that were typed in columns."""
    lines = state.src.split("\n")
    for opening, inline in zip(state.tokens, state.tokens[1:], strict=False):
        if opening.type != "paragraph_open" or opening.level or opening.map is None:
            continue
        own = lines[slice(*opening.map)]
        if len(own) == 1:
            continue
        inline.content = "\n".join(own).rstrip()
        spaced = _LAID_OUT.search(inline.content)
        if (spaced or _COLUMNS.search(inline.content)) and 2 * sum(map(_has_words, own)) < len(own):
            opening.attrSet("class", "m-working")
        elif spaced:
            opening.attrSet("class", "m-spaced")
