"""One plain line that tells an entry apart in a list."""

from collections.abc import Mapping
from typing import Any

from hardway import markup
from hardway.collection.entry import Content
from hardway.collection.text import first_line
from hardway.markup import TextFormat


def headline(entry: Mapping[str, Any]) -> str:
    """From the JSON of an entry of any kind."""
    text = entry.get("title") or entry.get("front") or "(photo)"
    return first_line(markup.plain(text, TextFormat(entry.get("format", "markdown"))), 60)


def of_content(content: Content) -> str:
    """Its first field, after its label if it has one."""
    first = next(filter(None, content.fields.values()), "")
    title = first_line(markup.plain(first, content.text_format)) or "(photo)"
    return f"{content.facets.get('label', '')} {title}".lstrip()
