"""HTML from Anki, made safe. Our own output passes through unharmed, so cards can nest it."""

import re
from collections import Counter
from functools import cache

import nh3

from hardway.markup import media, styles
from hardway.markup.html_formulas import with_formulas
from hardway.markup.html_text import LOOSE_TAG, html_text
from hardway.markup.tags import BLOCKS, TAG, VOID, attributes_of, escape, link_tag, start_tag

LONGEST = 2_000_000  # characters
MOST_TAGS = 20_000
DEEPEST = 200

_INLINE = (
    "a abbr audio b bdi big br cite code col colgroup del dfn em font i img input ins kbd mark q "
    "rb rp rt ruby s samp small source span strike strong sub sup tbody td tfoot th thead tt u "
    "var video wbr"
)
_MATHML = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot "
    "mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATHML_ATTRIBUTES = (
    "accent accentunder alttext columnspan depth display displaystyle form height largeop "
    "linethickness lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel "
    "stretchy symmetric voffset width"
)
_ATTRIBUTES = {
    "*": "align class dir hidden id lang style title",
    "a": "href",
    "details": "open",
    "font": "color face",
    "img": "alt src width",
    "input": "type value",
    "li": "value",
    "ol": "start type",
    **dict.fromkeys(["audio", "source", "video"], "src"),
    **dict.fromkeys(["td", "th"], "colspan rowspan"),
    **dict.fromkeys(_MATHML.split(), _MATHML_ATTRIBUTES),
}
# Without its script a button does nothing, so its label goes too.
_DROPPED_WHOLE = "annotation button iframe noscript object script select style svg template title"
_RENAMED = {"font": "span", "center": "div", "tt": "code", "strike": "s", "h1": "h3", "h2": "h3"}
_AS_STYLE = {"align": "text-align", "color": "color", "face": "font-family"}
_OWN_CLASSES = "m-bad-formula m-blank m-cloze m-hint m-missing m-working"
_CLASSES = {name: name for name in (*styles.CLASSES, *_OWN_CLASSES.split())} | {"cloze": "m-cloze"}
_IDS = {"answer": "m-answer", "image-occlusion-container": "m-occluded"}
_SELF_ENDING = VOID | {"p", "li", "dd", "dt", "td", "th", "tr", "mspace", "mprescripts"}


def clean(html: str) -> str:
    if len(html) > LONGEST or _is_too_tangled(html):
        return f'<p class="m-spaced">{escape(html_text(html))}</p>'
    html = _cleaner().clean(html.encode(errors="replace").decode())
    return with_formulas(TAG.sub(_rewritten, html)).strip()


def _is_too_tangled(html: str) -> bool:
    """An HTML parser takes quadratic time over elements that are left open."""
    count = html.count("<")
    if count <= DEEPEST or count > MOST_TAGS:
        return count > MOST_TAGS
    unclosed: Counter[str] = Counter()
    depth = 0
    for end, name in LOOSE_TAG.findall(html.lower()):
        if name not in _SELF_ENDING and (not end or unclosed[name]):
            step = -1 if end else 1
            unclosed[name] += step
            depth += step
            if depth > DEEPEST:
                return True
    return False


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags={*BLOCKS, *_INLINE.split(), *_MATHML.split()},
        clean_content_tags=set(_DROPPED_WHOLE.split()),
        attributes={tag: set(names.split()) for tag, names in _ATTRIBUTES.items()},
        url_schemes={"http", "https", "mailto"},
        link_rel=None,
    )


def _rewritten(tag: re.Match[str]) -> str:
    name = tag["name"]
    if name in ("audio", "video", "source"):  # each source gets a whole player of its own
        return media.player(attributes_of(tag).get("src", ""))
    if tag["end"]:
        return f"</{_RENAMED.get(name, name)}>"
    attributes = attributes_of(tag)
    if name == "input":
        return _blank(attributes)
    if name == "center":
        attributes["align"] = "center"
    if classes := _take_classes(attributes):
        attributes["class"] = classes
    if name == "img":
        return media.image(attributes.pop("src", ""), attributes.pop("alt", ""), attributes)
    if name == "a" and (target := media.link_target(attributes.pop("href", ""))):
        return link_tag(target)
    return start_tag(_RENAMED.get(name, name), attributes)


def _take_classes(attributes: dict[str, str]) -> str:
    """Removes every attribute that affects looks or names, and gives our classes for them."""
    style = [f"{_AS_STYLE[key]}:{attributes.pop(key)}" for key in _AS_STYLE if key in attributes]
    if attributes.pop("hidden", None) is not None:
        style.append("display:none")
    classes = [
        *(_CLASSES.get(name) for name in attributes.pop("class", "").split()),
        *styles.classes_for(";".join([*style, attributes.pop("style", "")[:2000]])),
        _IDS.get(attributes.pop("id", "")),
    ]
    return " ".join(dict.fromkeys(filter(None, classes)))


def _blank(attributes: dict[str, str]) -> str:
    if attributes.get("type", "text") != "text":
        return ""
    return f'<span class="m-blank">{escape(attributes.get("value", ""))}</span>'
