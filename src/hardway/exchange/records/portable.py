"""Our Markdown and Anki's HTML as the Markdown that other editors read the same way.

They know only dollar signs for maths, take any two for a formula, pass HTML through, and join
lines unless those end in two spaces.
"""

import re
from collections.abc import Iterator
from urllib.parse import quote

from hardway.exchange.records.html_markdown import to_markdown
from hardway.markup import TextFormat, cloze, marks
from hardway.markup.delimiters import formula_at
from hardway.markup.media import NAME

_FENCED = r"^(?P<fence>```++|~~~++).*?(?:(?P<closed>^(?P=fence)[ \t]*$)|\Z)"
_SPECIAL = re.compile(
    rf"{_FENCED}|(?<!`)(?P<ticks>`++)[^`\n]++(?P=ticks)|(?P<maths>\$|\\[(\[]|\\begin\{{)|\\.",
    re.DOTALL | re.MULTILINE,
)
_LITERAL = re.compile(r"<(?=[A-Za-z/!?])(?!https?:|mailto:)|(?<=\d)\*(?=[\d(])|\[(?=\[)|%(?=%)")
_LINE_END = re.compile(r"(?<![\n \t])[ \t]*+\n(?!\n)")
_APART = "\0"  # on both sides of a displayed formula; no stored text holds it
_GAP = re.compile(rf"(?<!\s)\s*+{_APART}[\s{_APART}]*")
_MEDIA = re.compile(rf"\]\(\s*<?(?:/media/)?({NAME.pattern})>?|\[sound:({NAME.pattern})\]")


def prose(text: str, text_format: TextFormat, media_folder: str) -> str:
    """A cloze's deletions are shown in bold."""
    text = cloze.marked(text)
    if text_format is TextFormat.HTML:
        text = to_markdown(text)

    def moved(found: re.Match[str]) -> str:
        return f"]({quote(media_folder)}/{found[1]}" if found[1] else image(found[2], media_folder)

    return _MEDIA.sub(moved, _GAP.sub("\n\n", "".join(_pieces(text)))).strip()


def image(name: str, media_folder: str) -> str:
    return f"![]({quote(media_folder)}/{name})"


def label(text: str) -> str:
    """Plain text on one line."""
    return re.sub(r"[\\`*_\[\]<$#]", r"\\\g<0>", " ".join(text.split()))


def tag(name: str) -> str:
    """Obsidian's tags hold no spaces or punctuation, and nest with a slash."""
    return "#" + re.sub(r"[^\w/-]+", "-", name.replace("::", "/")).strip("-")


def _pieces(text: str) -> Iterator[str]:
    at = 0
    while found := _SPECIAL.search(text, at):
        yield _words(text[at : found.start()])
        formula = found["maths"] and formula_at(text, found.start(), len(text))
        if formula:
            latex = marks.unmarked(formula.latex).strip()
            yield (
                f"{_APART}$$\n{latex}\n$${_APART}"
                if formula.display
                else f"${' '.join(latex.split())}$"
            )
            at = found.start() + len(formula.source)
            continue
        yield r"\$" if found[0] == "$" else marks.unmarked(found[0])
        if found["fence"] and not found["closed"]:  # It would swallow every later entry.
            yield f"\n{found['fence']}"
        at = found.end()
    yield _words(text[at:])


def _words(text: str) -> str:
    text = _LINE_END.sub("  \n", _LITERAL.sub(r"\\\g<0>", text))
    return text.replace(marks.START, "**").replace(marks.END, "**")
