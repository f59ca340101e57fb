"""What a rendered card shows, as Markdown: its words, formulas, code, pictures and sounds."""

import re
from collections.abc import Iterator
from html import unescape

from hardway.markup import media
from hardway.markup.html_text import html_text
from hardway.markup.scripts import as_script
from hardway.markup.tags import PIECE, TAG, VOID, attributes_of, escape
from hardway.markup.text import plain

_KEPT = "\ufdd2"  # a noncharacter that holds the place of Markdown while the text is flattened
_VERBATIM = re.compile(
    r'<pre\b[^>]*>(?P<pre>.*?)</pre>|<code class="m-bad-formula">(?P<formula>.*?)</code>', re.DOTALL
)
_SUBSCRIPT = re.compile(r"<sub>([^<]++)</sub>")
# What `media` puts in the place of a file that it cannot show.
_STAND_IN = re.compile(
    r'<span class="m-missing">(?P<missing>[^<]*)</span>|<a href="(?P<address>[^"]*)"[^>]*>(?P<label>[^<]*)</a>'
)
_FILE_NAME = re.compile(r"\.\w{2,5}$|…")
_MARKUP = re.compile(r"[*_~$`|#]|^[-+>]", re.MULTILINE)


def face_text(html: str) -> str:
    """`html` must be ours. Styling, hints and the addresses of missing pictures are left out."""
    kept: list[str] = []

    def held(markdown: str) -> str:
        kept.append(markdown)
        return f"{_KEPT}{len(kept) - 1}{_KEPT}"

    def verbatim(found: re.Match[str]) -> str:
        if found["pre"] is None:
            return held(unescape(found["formula"]))
        return _own_line(held(f"```\n{html_text(found[0])}\n```"))

    def flattened(piece: re.Match[str]) -> str:
        tag = TAG.match(piece[0])
        attributes = attributes_of(tag) if tag else {}
        if latex := " ".join(attributes.get("alttext", "").split()):
            return held(rf"\[{latex}\]" if "display" in attributes else rf"\({latex}\)")
        name = media.NAME.search(attributes.get("src", ""))
        return _own_line(held(f"![]({name[0]})")) if name else piece[0]

    html = _STAND_IN.sub(_without_address, _VERBATIM.sub(verbatim, html.replace(_KEPT, "")))
    html = _SUBSCRIPT.sub(lambda found: escape(as_script(unescape(found[1]), "subscript")), html)
    text = html_text("".join(map(flattened, _visible(html))))
    if plain(text) != text:
        text = _MARKUP.sub(r"\\\g<0>", text)
    return re.sub(rf"{_KEPT}(\d+){_KEPT}", lambda found: kept[int(found[1])], text)


def _visible(html: str) -> Iterator[re.Match[str]]:
    hidden = 0  # elements deep
    for piece in PIECE.finditer(html):
        opens = piece["name"] and not piece["end"]
        if not hidden and not (opens and re.search(r"\bm-(?:hidden|hint)\b|^<svg", piece[0])):
            yield piece
        elif piece["name"] and piece["name"] not in VOID:
            hidden += 1 if opens else -1


def _own_line(html: str) -> str:
    return f"<p>{html}</p>"


def _without_address(found: re.Match[str]) -> str:
    """A description that the picture had stays."""
    if found["missing"] is not None:
        return "" if _FILE_NAME.search(found["missing"]) else found[0]
    is_address = unescape(found["label"]) == media.short_name(unescape(found["address"]))
    return "" if is_address else found[0]
