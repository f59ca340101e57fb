"""A field of HTML as Markdown: its lines, lists, emphasis, code, links and images."""

import re
from html.parser import HTMLParser

from hardway.markup.delimiters import ROUND, SQUARE
from hardway.markup.scripts import as_script

_BLOCKS = {"div", "p", "tr", "ul", "ol", "table", "blockquote", "hr", *(f"h{n}" for n in "123456")}
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "code": "`"}
_ALIGNMENTS = {"sup": "superscript", "sub": "subscript"}
_HIDDEN = ("script", "style")
_FORMULA = re.compile(f"{ROUND}|{SQUARE}", re.DOTALL)
# Python's parser searches to the end of the text afresh for each of these that is not closed.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NO_TAG = re.compile(r"<(?![^<>]*+>)")
_ANKI_DELIMITERS = {
    "[$]": r"\(",
    "[/$]": r"\)",
    "[$$]": r"\[",
    "[/$$]": r"\]",
    "[latex]": "",
    "[/latex]": "",
}


def to_markdown(html: str) -> str:
    for anki, usual in _ANKI_DELIMITERS.items():
        html = html.replace(anki, usual)
    html = _NO_TAG.sub("&lt;", _COMMENT.sub("", html))
    converter = _Converter()
    # Styling inside a formula means nothing to LaTeX.
    converter.feed(_FORMULA.sub(lambda found: re.sub(r"</?\w[^<>]*>", " ", found[0]), html))
    converter.close()
    return re.sub(r"\n{3,}", "\n\n", "".join(converter.parts)).strip()


class _Converter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._open: dict[str, tuple[int, str]] = {}  # by tag: where it began, and its address

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag in _BLOCKS or tag in ("li", "pre"):
            self._end_line()
        if tag == "img":
            self.parts.append(f"![]({(attributes.get('src') or '').replace(' ', '%20')})")
        if mark := {"br": "\n", "li": "- ", "td": " ", "th": " "}.get(tag):
            self.parts.append(mark)
        self._open[tag] = len(self.parts), attributes.get("href") or ""

    def handle_endtag(self, tag: str) -> None:
        if tag not in self._open:
            return
        start, address = self._open.pop(tag)
        inside = "".join(self.parts[start:])
        if tag in _HIDDEN:
            del self.parts[start:]
        elif tag == "pre":
            self.parts[start:] = [f"```\n{inside.strip(chr(10))}\n```\n"]
        elif tag in _BLOCKS:
            self._end_line()
        elif tag in _ALIGNMENTS:
            self.parts[start:] = [as_script(inside, _ALIGNMENTS[tag])]
        elif (core := inside.strip()) and "\n" not in core and "pre" not in self._open:
            mark = _EMPHASIS.get(tag, "")
            marked = f"[{core}]({address})" if address.startswith("http") else mark + core + mark
            self.parts[start:] = [inside.replace(core, marked, 1)]

    def handle_data(self, data: str) -> None:
        spaced = data if "pre" in self._open else re.sub(r"\s+", " ", data)
        self.parts.append(spaced.replace("\xa0", " "))

    def _end_line(self) -> None:
        if not next(filter(None, reversed(self.parts)), "\n").endswith("\n"):
            self.parts.append("\n")
