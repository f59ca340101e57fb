"""An error log: a table with a wrong answer in each row."""

import re
from collections.abc import Iterator
from itertools import product

from hardway.base.language import Phrase
from hardway.exchange.job import Job
from hardway.exchange.mistakes import merge, row_reader
from hardway.exchange.mistakes.row_reader import Incoming
from hardway.exchange.tables import Column, ColumnMapping, Holds, MappedTables, Table, aliases
from hardway.markup.media import NAME


def _paired(qualifiers: str, nouns: str) -> tuple[str, ...]:
    """People build these names from two parts, in either order: My ans, Answer chosen."""
    pairs = list(product(aliases(qualifiers), aliases(nouns)))
    return (*(f"{a} {b}" for a, b in pairs), *(f"{b} {a}" for a, b in pairs))


_PICTURE = re.compile(rf"\n?!\[\]\(({NAME.pattern})\)")
_ANSWER = "answer, ans, solution, response, choice, option, working, method"
_ANSWER_ZH = "答案, 解法, 解答, 作答, 回答, 做法, 选项, 选择, 步骤, 过程"

COLUMNS = (
    Column(
        "title",
        Phrase("Question"),
        aliases(
            "question text, question, problem, title, exercise, prompt, stem, "
            "题目, 题干, 原题, 错题, 问题, 试题"
        )
        + _paired("question, problem", "statement, description, summary, stem, missed, original")
        + _paired("题目, 错题, 试题, 问题, 原题", "内容, 描述, 原文, 摘录"),
        required=True,
        position=0,
        holds=Holds.TEXT,
        takes_pictures=True,
    ),
    Column(
        "mistake",
        Phrase("Wrong answer"),
        aliases(
            "wrong answer, incorrect answer, my answer, my attempt, what i wrote, what i put, "
            "what i chose, what i answered, what i did, 错误答案, 我的答案, 错解, 错答, 错选, 误选"
        )
        + _paired(
            "wrong, incorrect, my, my wrong, my incorrect, my original, your, student, "
            "student's, user, given, chosen, selected, marked, submitted",
            _ANSWER,
        )
        + _paired("错误, 错误的, 我的, 我的错误, 学生, 学生的, 你的, 我写的, 我选的", _ANSWER_ZH)
        + aliases("mistake, my mistake, wrong, incorrect, error, 我的错解, 我的错误, 错误"),
        required=True,
        position=1,
        holds=Holds.TEXT,
    ),
    Column(
        "answer",
        Phrase("Correct solution"),
        aliases("correct solution, correct answer, 正确答案, 正解")
        + _paired("correct, right, model, actual, expected, official", _ANSWER)
        + _paired("正确, 正确的, 标准, 参考", _ANSWER_ZH)
        + aliases(
            "solution, answer, ans, answer key, correct approach, correction, correct, "
            "答案, 订正, 解析"
        ),
        required=True,
        position=2,
        holds=Holds.TEXT,
    ),
    Column("subject", Phrase("Subject"), aliases("subject, course, 科目, 学科, 课程")),
    Column(
        "chapter", Phrase("Chapter"), aliases("chapter, topic, unit, section, 章节, 单元, 专题")
    ),
    Column(
        "tags",
        Phrase("Tags"),
        aliases(
            "tags, knowledge tags, knowledge points, knowledge, subtopic, keywords, concepts, "
            "skills, 标签, 知识点, 考点"
        ),
    ),
    Column(
        "type",
        Phrase("Error type"),
        aliases(
            "error type, mistake type, type of error, type of mistake, error category, type, "
            "错误类型, 错因类型, 错因, 错误原因, 类型"
        ),
    ),
    Column(
        "importance", Phrase("Importance"), aliases("priority, 重要性, 重要程度, 重要度, 优先级")
    ),
    Column(
        "takeaway",
        Phrase("Takeaway"),
        aliases(
            "takeaway, key takeaway, rule to remember, lesson learned, lesson, fix, "
            "what i learned, next time, 心得, 反思, 总结, 教训"
        ),
        holds=Holds.TEXT,
    ),
    Column(
        "source",
        Phrase("Source"),
        aliases("source, mock name, test name, exam, paper, 来源, 出处, 试卷"),
    ),
    Column(
        "date",
        Phrase("Date"),
        aliases("date, date added, created, created at, 日期, 时间"),
        holds=Holds.VALUE,
    ),
    Column(
        "grade",
        Phrase("School grade"),
        aliases("school grade, school year, grade, year group, 年级"),
    ),
    Column("question_type", Phrase("Question type"), aliases("qtype, 题型, 题目类型")),
    Column("times_wrong", Phrase("Times wrong"), aliases("错误次数, 出错次数"), holds=Holds.VALUE),
    Column(
        "due",
        Phrase("Due"),
        aliases("next review, retest date, due date, 下次复习, 复习日期"),
        holds=Holds.VALUE,
    ),
    Column(
        "mastered", Phrase("Mastered"), aliases("mastery, 已掌握, 是否掌握, 掌握程度, 掌握情况")
    ),
)


def run(job: Job, tables: MappedTables) -> None:
    rows = (row for table, mapping in tables for row in _incoming(job, table, mapping))
    merge.store_all(job, rows)


def _incoming(job: Job, table: Table, mapping: ColumnMapping) -> Iterator[Incoming]:
    dated = [mapping.indexes[key] for key in ("date", "due") if key in mapping.indexes]
    dates = table.dates(dated, job.options.date_order)
    names = {key: table.header[index] for key, index in mapping.indexes.items()}
    for row in job.rows(table):
        with job.skipping(row.place):
            values = mapping.values(row)
            values["tags"] = ",".join(filter(None, [values["tags"], *table.tags]))
            values["title"], values["photos"] = _without_photos(values["title"])
            cells = row_reader.Cells(values, mapping.extras(row), names)
            yield row_reader.incoming(job, row.place, cells, dates)


def _without_photos(question: str) -> tuple[str, str]:
    """Its text, and the names of a workbook's pictures in it."""
    return _PICTURE.sub("", question), " ".join(_PICTURE.findall(question))
