import csv

import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from hardway.base.errors import HardwayError
from hardway.exchange.exports import replacing
from hardway.exchange.tables import read_tables
from hardway.exchange.tables.writer import write_csv, write_xlsx

HEADER = ["Front", "Back"]
FORMULAS = ["=3", "+1", "-5", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]
AWKWARD = [*FORMULAS, "'quoted", "'=3", "'-'", "007", "1/3", "#N/A", "_x0041_", "a\r\nb ", "\0\x1b"]
texts = st.text(max_size=12) | st.lists(st.sampled_from([*AWKWARD, *"\"',\n"]), max_size=3).map(
    "".join
)
every_format = pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])


def write_table(path, header, rows):
    with replacing(path) as file:
        if path.suffix == ".xlsx":
            write_xlsx(file, header, rows)
        else:
            write_csv(file, header, rows, "\t" if path.suffix == ".tsv" else ",")


def round_trip(path, rows):
    write_table(path, HEADER, iter(rows))
    return [row.problem or row.cells for row in read_tables(path).main]


@every_format
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(texts, min_size=2, max_size=2).filter(any), max_size=4))
@example([[text, text] for text in AWKWARD])
@example([HEADER, ["Total", "3"], ["---", "---"], [" ", ""], ["_x0041\0", "e\u0301"]])
def test_every_text_comes_back_exactly(tmp_path, name, rows):
    assert round_trip(tmp_path / name, rows) == rows


@every_format
def test_text_too_long_for_excel_comes_back_whole(tmp_path, name):
    rows = [["'= 😀\x01 " * 20_000, "x" * 40_000], ["a", "b"]]
    assert round_trip(tmp_path / name, rows) == rows
    assert read_tables(tmp_path / name).main.header == tuple(HEADER)


def test_no_csv_cell_can_run(tmp_path):
    write_table(tmp_path / "out.csv", ["=a", "=b"], [[text, "5"] for text in FORMULAS])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=a", "'=b"], *([f"'{t}", "5"] for t in FORMULAS)]


def test_a_guard_is_removed_after_a_spreadsheet_saves_the_file_again(cells):
    assert cells("Front,Back\n'=3,'-' is minus\n") == [["=3", "'-' is minus"]]


def test_a_workbook_stores_text_as_text(tmp_path):
    row = ["=3", "#N/A", "5", "2027-03-01", "007", str(10**17), "x" * 40_000]
    write_table(tmp_path / "out.xlsx", list("abcdefg"), [row])
    stored = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.data_type for cell in stored] == list("ssssssss")
    assert max(len(str(cell.value)) for cell in stored) <= 32_767


@every_format
def test_a_failed_export_leaves_the_earlier_file(tmp_path, name):
    def failing():
        yield ["a", "b"]
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_text("earlier")
    with pytest.raises(HardwayError, match="No space left"):
        write_table(tmp_path / name, HEADER, failing())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
