"""The `mistake-book.json` of ai-tutor. Its ids are reused, so a mistake is known by its text."""

from collections.abc import Iterator
from typing import Any

from hardway.base.errors import HardwayError
from hardway.exchange.job import Job
from hardway.exchange.mistakes import merge, row_reader
from hardway.exchange.mistakes.row_reader import Cells, Incoming
from hardway.exchange.tables import DateReader
from hardway.scheduling.ladder import GAPS

# Our key: theirs.
_NAMES = {
    **{key: key for key in ("subject", "chapter", "title", "mistake", "answer", "type", "tags")},
    "importance": "importance",
    "question_type": "qtype",
    "date": "createdAt",
    "times_wrong": "count",
    "correct_in_a_row": "intervalIdx",
    "due": "nextDue",
    "last_reviewed": "lastReviewed",
}
_UNSET = ("未分类", "未知")
_MASTERED = "已掌握"


def run(job: Job, records: list[Any]) -> None:
    merge.store_all(job, _incoming(job, records))


def _incoming(job: Job, records: list[Any]) -> Iterator[Incoming]:
    for number, record in enumerate(records, 1):
        job.progress(number, len(records))
        with job.skipping(number):
            yield row_reader.incoming(job, number, _cells(record), DateReader())


def _cells(record: object) -> Cells:
    texts = {name: _text(v) for name, v in record.items()} if isinstance(record, dict) else {}
    values = {key: texts.pop(name, "") for key, name in _NAMES.items()}
    if not (values["title"] or values["mistake"] or values["answer"]):
        raise HardwayError("This record is empty: it has no question, wrong answer or solution.")
    on_top_rung = values["correct_in_a_row"] == str(len(GAPS)) and not values["due"]
    values["mastered"] = "yes" if texts.pop("mastery", "") == _MASTERED or on_top_rung else ""
    texts.pop("id", None)
    if texts.get("knowledge") == values["chapter"]:
        del texts["knowledge"]
    return Cells(values, texts, _NAMES)


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None or value in _UNSET else str(value)
