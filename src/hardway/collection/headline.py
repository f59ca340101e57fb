"""One plain line that tells an entry apart in a list."""

from hardway import markup
from hardway.collection.entry import Content
from hardway.collection.text import first_line
from hardway.markup import TextFormat


def short_title(title: str, text_format: TextFormat = TextFormat.MARKDOWN) -> str:
    return first_line(markup.plain(title or "(photo)", text_format), 60)


def of_content(content: Content) -> str:
    """Its first field, after its label if it has one."""
    first = next(filter(None, content.fields.values()), "")
    title = first_line(markup.plain(first, content.text_format)) or "(photo)"
    return f"{content.facets.get('label', '')} {title}".lstrip()
