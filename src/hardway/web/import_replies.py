"""What the import page is told of a preview, and of a finished import."""

import re

from hardway import markup
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase, Translator
from hardway.collection.books import Kind
from hardway.exchange.job import Layout, Report
from hardway.exchange.previews import Preview
from hardway.web.api import Json
from hardway.web.renderer import link

_SKIPPED_SHOWN = 1000
# A command's flag in a message, and the control that stands for it on the page.
_CONTROLS = {
    re.compile(r"--map \w+=COLUMN"): Phrase("Columns"),
    re.compile(r"--separator"): Phrase("Separator"),
    re.compile(r"--date-order dmy \S+ mdy"): Phrase("Date order"),
}


def of_preview(found: Preview, words: Translator) -> Json:
    return _counts(found.report, words) | {
        "book": found.book,
        "deck": found.deck,
        "taken": found.taken and found.taken.path,
        "problem": found.problem and _for_the_page(found.problem, words),
        "layout": found.layout and _layout(found.layout, words),
        "samples": [
            [markup.render(side, text_format) for side in (front, back)]
            for front, back, text_format in found.report.samples
        ],
    }


def of_import(report: Report, words: Translator) -> Json:
    return _counts(report, words) | {"address": _address(report)}


def _counts(report: Report, words: Translator) -> Json:
    told = report.as_json(words)
    return told | {
        "skipped": told["skipped"][:_SKIPPED_SHOWN],
        "skipped_count": len(report.skipped),
    }


def _for_the_page(problem: HardwayError, words: Translator) -> str:
    message = words.error(problem)
    for flag, control in _CONTROLS.items():
        message = flag.sub(words.gettext("“{control}” below", control=control), message)
    return message


def _layout(layout: Layout, words: Translator) -> Json:
    table, mapping = layout.table, layout.mapping
    return {
        "kind": layout.kind,
        "header": table.header if table else [],
        "rows": [[cell[:80] for cell in cells] for cells in layout.first_rows],
        "sheets": layout.sheets,
        "sheet": table and table.sheet.name,
        "fields": [
            {
                "key": column.key,
                "label": words.gettext(column.label),
                "required": column.required,
                "column": mapping.indexes[column.key] + 1
                if column.key in mapping.indexes
                else None,
            }
            for column in mapping.vocabulary
        ]
        if mapping
        else [],
    }


def _address(report: Report) -> str:
    """Where to see what came in."""
    books = list(report.books.values())
    only = books[0] if len(books) == 1 else None
    kinds = {book.kind for book in books}
    if kinds == {Kind.CARD}:
        return f"/decks/{only.id}" if only else "/decks"
    if kinds == {Kind.MISTAKE}:
        return link("/mistakes", subject=only and only.path)
    return "/lessons" if kinds == {Kind.LESSON} else "/"
