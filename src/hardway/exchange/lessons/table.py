"""A register of lessons: a table with a lesson or a recommendation in each row."""

from collections.abc import Iterator
from contextlib import suppress

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import books
from hardway.exchange.job import Job
from hardway.exchange.lessons import merge, row_reader
from hardway.exchange.lessons.row_reader import Cells, Incoming
from hardway.exchange.records.cells import KIND
from hardway.exchange.tables import Column, ColumnMapping, MappedTables, Table, aliases
from hardway.lessons.fields import FIELDS

# A register with more projects is an archive, and a book for each would flood the library.
MOST_PROJECTS = 20

_POSITIONS = {"title": 0, "text": 1, "recommendation": 2}  # in a file with no header

COLUMNS = (
    *(Column.of(f, _POSITIONS.get(f.name), takes_pictures=f.name == "text") for f in FIELDS),
    Column(
        "id",
        Phrase("Label"),
        aliases("label, lesson id, id, ref, reference, lesson number, lesson no, 编号"),
    ),
    Column("status", Phrase("Status"), aliases("状态")),
    Column("superseded_by", Phrase("Superseded by")),
    Column("built_into", Phrase("Built into")),
    Column("citations", Phrase("Cited passages")),
)


def run(job: Job, tables: MappedTables) -> None:
    completed = [(table, _completed(table, mapping)) for table, mapping in tables]
    merge.store_all(job, (row for each in completed for row in _incoming(job, *each)))


def _completed(table: Table, mapping: ColumnMapping) -> ColumnMapping:
    """A register that came from a form heads its columns with questions: "In what phase was…?"."""
    asking = [
        index
        for index, name in enumerate(table.header)
        if index not in mapping.indexes.values()
        and name.endswith("?")
        and {"phase", "stage"} & set(name.lower().rstrip("?").split())
    ]
    if not asking or "stage" in mapping.indexes or "stage" in table.overrides:
        return mapping
    return ColumnMapping(
        mapping.vocabulary, mapping.header, {**mapping.indexes, "stage": asking[0]}
    )


def _incoming(job: Job, table: Table, mapping: ColumnMapping) -> Iterator[Incoming]:
    verbatim = KIND in table.header  # Hardway's own export, which needs no cleaning
    projects = set()
    for row in table:
        with suppress(HardwayError):
            if not row.problem:
                cells = Cells.of(row, mapping, verbatim)
                projects.add(tuple(books.split_path(cells.values["project"].casefold())))
    apart = not job.options.book and (verbatim or len(projects) <= MOST_PROJECTS)
    if not apart and not job.options.book:
        job.report.note(
            Phrase(
                "The file names {n} projects, so its lessons share one book and each keeps its project as an extra field."
            ),
            len(projects),
        )

    dates = table.dates(
        [mapping.indexes["date"]] if "date" in mapping.indexes else [], job.options.date_order
    )
    for row in job.rows(table):
        with job.skipping(row.place):
            cells = Cells.of(row, mapping, verbatim, table.tags)
            project = cells.values["project"] if apart else ""
            yield row_reader.incoming(job, row.place, cells, dates, project)
