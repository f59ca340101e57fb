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
from hardway.exchange.tables import Column, ColumnMapping, Holds, MappedTables, Table, aliases

# A register with more projects is an archive, and a book for each would flood the library.
MOST_PROJECTS = 20


COLUMNS = (
    Column(
        "title",
        Phrase("Title"),
        aliases("title, lesson title, lesson name, headline, subject, name, 标题, 主题, 名称"),
        position=0,
    ),
    Column(
        "text",
        Phrase("Lesson"),
        aliases(
            "lessons learned, lesson learned, lessons learnt, lesson learnt, lesson, "
            "lesson description, lesson identified, what we learned, what was learned, key learning, "
            "what did we learn, what did you learn, takeaway, key takeaway, "
            "learning, text, finding, observation, description, what went wrong, "
            "经验教训, 教训, 经验, 经验总结, 内容, 问题描述, 描述"
        ),
        required=True,
        position=1,
        holds=Holds.TEXT,
        takes_pictures=True,
    ),
    Column(
        "recommendation",
        Phrase("Recommendation"),
        aliases(
            "recommendation, recommended action, recommendations for future projects, "
            "future recommendation, corrective action, action required, action items, action, "
            "what we recommend, what to do differently, what would you do differently, advice, "
            "suggestion, suggested improvement, improvement, "
            "next time, 建议, 改进建议, 改进措施, 对策, 措施"
        ),
        position=2,
        holds=Holds.TEXT,
    ),
    Column(
        "background",
        Phrase("Background"),
        aliases(
            "background, driving event, what happened, event, situation, context, issue, problem, "
            "description, 背景, 事件, 事件经过"
        ),
        holds=Holds.TEXT,
    ),
    Column(
        "project",
        Phrase("Project"),
        aliases("project, project name, programme, program, 项目, 项目名称, 专案"),
    ),
    Column(
        "stage",
        Phrase("Stage"),
        aliases("stage, phase, project stage, project phase, lifecycle stage, 阶段, 项目阶段"),
    ),
    Column(
        "tags",
        Phrase("Tags"),
        aliases(
            "tags, context tags, topics, keywords, category, categories, theme, 标签, 关键词, 类别, 分类"
        ),
    ),
    Column(
        "date",
        Phrase("Date"),
        aliases(
            "date, date lesson occurred, lesson date, date identified, date raised, date logged, "
            "date added, publish date, 日期, 发生日期, 记录日期"
        ),
        holds=Holds.VALUE,
    ),
    Column(
        "author",
        Phrase("Author"),
        aliases("author, raised by, identified by, submitted by, logged by, 作者, 提出人, 记录人"),
    ),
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
