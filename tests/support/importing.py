"""Importing a text as if it were a file, and reading back what is stored."""

from pathlib import Path

from hardway.app.reuse import views
from hardway.collection import search
from hardway.collection.search import Selection
from hardway.exchange import imports
from hardway.exchange.job import Options
from hardway.exchange.tables import ReadOptions
from tests.support.samples import as_json


def bring(session, name, text=None, reading=None, **options):
    """Tests run in a scratch folder, so a bare name will do."""
    if text is not None:
        Path(name).write_text(text, encoding="utf-8")
    chosen = Options(reading=ReadOptions(**reading or {}), **options)
    return imports.run(session, Path(name), chosen)


def counts(report):
    return report.added, report.updated, report.unchanged


def stored(session):
    entries = search.find(session, Selection(), order=search.OLDEST_FIRST)
    return [as_json(each) for each in views.of_entries(session, entries)]
