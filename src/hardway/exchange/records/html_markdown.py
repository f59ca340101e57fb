"""A field of HTML as Markdown, with its formulas left as they are."""

import re
from contextlib import suppress

import nh3
from bs4 import Tag
from markdownify import MarkdownConverter

from hardway.markup.delimiters import ROUND, SQUARE
from hardway.markup.scripts import as_script

_MOST_TAGS = 2000  # at once; the cost of a numbered list grows with the square of its length
_FORMULA = re.compile(f"{ROUND}|{SQUARE}", re.DOTALL)
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.I)
_NO_TAG = re.compile(r"<(?![^<>]*+>)")
_ANKI_DELIMITERS = {
    "[$]": r"\(",
    "[/$]": r"\)",
    "[$$]": r"\[",
    "[/$$]": r"\]",
    "[latex]": "",
    "[/latex]": "",
}


class _Converter(MarkdownConverter):
    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Anki's editor makes one of each line."""
        return f"\n{text.strip()}\n"

    convert_h1 = convert_h2 = convert_h3 = convert_div  # the page has headings of its own

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """markdownify would drop a line break or a no-break space at its edge, joining two words."""
        inner = text.strip()
        convert = getattr(MarkdownConverter, f"convert_{el.name}")
        return text.replace(inner, convert(self, el, inner, parent_tags), 1)

    convert_strong = convert_i = convert_em = convert_del = convert_s = convert_b
    convert_a = convert_code = convert_b

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Spaces at the end of a line would become part of code."""
        return "\n" if "pre" in parent_tags else " " if "_inline" in parent_tags else "  \n"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Also in a table, where markdownify would drop it."""
        return f"![]({str(el.get('src', '')).replace(' ', '%20')})"

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return as_script(text, "superscript" if el.name == "sup" else "subscript")

    convert_sub = convert_sup


# Escapes would spoil formulas. Wrapping to no width makes spaces of the source's line ends.
_converter = _Converter(
    bullets="-", escape_asterisks=False, escape_underscores=False, wrap=True, wrap_width=None
)


def to_markdown(html: str) -> str:
    for anki, usual in _ANKI_DELIMITERS.items():
        html = html.replace(anki, usual)
    html = _NO_TAG.sub("&lt;", _UNSEEN.sub("", html))
    # Styling inside a formula means nothing to LaTeX.
    html = _FORMULA.sub(lambda found: re.sub(r"</?\w[^<>]*>", " ", found[0]), html)
    return _converted(html).replace("\xa0", " ").strip()


def _converted(html: str) -> str:
    """HTML that is too long or too deep is taken in halves. nh3 closes tags as a browser would."""
    tags = [tag.start() for tag in re.finditer("<", html)]
    if len(tags) <= _MOST_TAGS:
        with suppress(RecursionError):
            return _converter.convert(f"<span>{nh3.clean(html)}</span>")
    middle = tags[len(tags) // 2]
    return f"{_converted(html[:middle])}\n{_converted(html[middle:])}"
