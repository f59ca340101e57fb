"""Images, sounds and wiki links in a note, in the form that our Markdown shows."""

import re
from functools import partial
from urllib.parse import unquote

from hardway.base.limits import MAX_MEDIA_BYTES
from hardway.exchange.attachments import Attachments
from hardway.exchange.markdown_decks.found import masked, replaced
from hardway.exchange.markdown_decks.vault import Vault
from hardway.markup.media import OUTSIDE
from hardway.study.flashcards.capture import media_markup

_LINK = re.compile(
    r"""(?P<embed>!)?\[\[(?P<page>[^\[\]|\n]++)(?:\|(?P<label>[^\[\]\n]*+))?\]\]
      | !\[(?P<alt>[^\[\]\n]*+)\]\((?P<path>(?:[^()\n]|\([^()\n]*+\))++)\)
      | <img\s[^<>]*?src=["'](?P<source>[^"'<>]++)["'][^<>]*+>
      | (?P<break><br\ ?/?>)""",
    re.VERBOSE,
)
_TITLE = re.compile(r"""\s(?:"[^"]*+"|'[^']*+')$""")


def rewritten(text: str, note: str, vault: Vault, attachments: Attachments) -> str:
    def shown(target: str, alt: str = "") -> str | None:
        if OUTSIDE.match(target):
            return None
        path = vault.find(target, note) or vault.find(unquote(target), note)
        read = partial(vault.read, path, MAX_MEDIA_BYTES) if path else lambda: None
        name = attachments.stored(path or target, read)
        return name and media_markup(name).replace("![]", f"![{alt}]")

    changes = []
    for match in _LINK.finditer(masked(text)):
        link = {
            name: text[slice(*match.span(name))] for name, was in match.groupdict().items() if was
        }
        if "break" in link:
            in_table = text.startswith("|", text.rfind("\n", 0, match.start()) + 1)
            new: str | None = " " if in_table else "\n"
        elif "page" not in link:
            target = _TITLE.sub("", link.get("path", link.get("source", "")).strip()).strip("<> ")
            new = shown(target, link.get("alt", ""))
        elif "embed" in link:
            new = shown(link["page"].partition("#")[0].rstrip("\\ "))
        else:
            new = link.get("label") or link["page"].replace("#", " › ").strip(" ›")
        if new:
            changes.append((*match.span(), new))
    return replaced(text, changes)
