import openpyxl
import pytest

from hardway.exchange.tables import Column, ReadOptions, read_tables

VOCABULARIES = {
    "mistake": [
        Column("question", "Question", ("题目",), required=True),
        Column("mistake", "Wrong answer", ("my answer", "answer wrong", "错误答案"), required=True),
        Column("answer", "Solution", ("correct answer", "answer", "正确答案"), required=True),
        Column("subject", "Subject", ("科目",)),
        Column("date", "Date", ("日期",)),
    ],
    "card": [
        Column("front", "Front", ("front", "question", "word"), required=True, position=0),
        Column("back", "Back", ("back", "answer", "meaning"), required=True, position=1),
        Column("tags", "Tags"),
    ],
}


@pytest.fixture
def vocabularies():
    return VOCABULARIES


@pytest.fixture
def read(tmp_path):
    """Saves text, bytes or a workbook, always under a misleading name, and reads it."""

    def read(content, **options):
        path = tmp_path / "saved.dat"
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_tables(path, VOCABULARIES.values(), ReadOptions(**options)).main

    return read


@pytest.fixture
def cells(read):
    """The cells of each row, or the row's number where it has a problem."""
    return lambda content, **options: [
        row.number if row.problem else row.cells for row in read(content, **options)
    ]
