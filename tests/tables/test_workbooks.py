import io
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from hardway.base.errors import HardwayError


def book(*rows, **sheets):
    made = openpyxl.Workbook()
    for row in rows:
        made.active.append(row)
    for name, more in sheets.items():
        sheet = made.create_sheet(name)
        for row in more:
            sheet.append(row)
    return made


def package(cells, strings="", prolog=""):
    """A workbook with what Excel writes and openpyxl cannot. `cells` is row 1 after its A1."""
    link = '<Relationship Id="{0}" Type="x/{0}" Target="{1}"/>'.format
    parts = {
        "_rels/.rels": f"<r>{link('officeDocument', 'xl/workbook.xml')}</r>",
        "xl/_rels/workbook.xml.rels": (
            f"<r>{link('worksheet', '/xl/s.xml')}{link('sharedStrings', 't.xml')}</r>"
        ),
        "xl/workbook.xml": '<workbook><sheet name="S" r:id="worksheet"/></workbook>',
        "xl/t.xml": f"<sst>{strings}</sst>",
        "xl/s.xml": (
            f'{prolog}<x:worksheet><dimension ref="A1"/>'
            f"<x:row><x:c><x:v>1</x:v></x:c>{cells}</x:row></x:worksheet>"
        ),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return file.getvalue()


@pytest.mark.parametrize(
    ("value", "shown_as", "text"),
    [
        (date(2027, 3, 1), "mm-dd-yy", "2027-03-01"),
        (46447, 'yyyy"年"m"月"d"日"', "2027年3月1日"),
        (datetime.fromisoformat("2027-03-01 09:30"), "d/m/yy h:mm", "1/3/27 9:30"),
        (time(10, 30), "h:mm", "10:30"),
        (0.1 + 0.2, "General", "0.3"),
        (12.0, '0.0 "days";[Red]0', "12.0 days"),
        (0.075, "0.0%", "7.5%"),
        (4 / 3, "# ?/?", "1 1/3"),
        (7, "000", "007"),
        (1711684180217, "0.00E+00", "1.71E+12"),
        (1711684180217, "General", "1711684180217"),
        (date(1969, 7, 1), "mmmm yyyy", "July 1969"),
        (46447, "DD.MM.YY", "01.03.27"),
        (46447, "[$-40C]dddd d mmmm", "lundi 1 mars"),
        (46447.75, 'aaaa 上午/下午h"时"', "星期一 PM 6时"),
        (4.5, '"$"#,##0.00', "$4.50"),
        (-4.5, "#,##0.00_);[Red](#,##0.00)", "(4.50)"),
        (5, '0" kg"', "5 kg"),
        (1 / 3, "0%", "33%"),
        (3.14159, "# ?/?", "3 1/7"),
        (0.00001, "General", "0.00001"),
        (5, ";;;", "5"),
        (1e300, "yyyy", "1e+300"),
        ("tall", '@" m"', "tall m"),
        (True, "General", "TRUE"),
        ("=1+2", "General", "=1+2"),
        ("a_x000D_\nb", "General", "a\nb"),
    ],
)
def test_a_cell_reads_as_it_looks(cells, value, shown_as, text):
    made = book(["Front", "Back"], ["q", value])
    made.active["B2"].number_format = shown_as
    assert cells(made) == [["q", text]]


def test_dates_from_an_old_mac(cells):
    made = book(["Front", "Back"], ["q", date(2027, 3, 1)])
    made.epoch = CALENDAR_MAC_1904
    assert cells(made) == [["q", "2027-03-01"]]


def test_formulas_errors_and_rich_text_as_excel_saves_them(cells):
    content = package(
        '<c><f>1+2</f><v>3</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c>'
        '<c t="e"><f>x+1</f><v>#NAME?</v></c><c t="s"><v>0</v></c>',
        strings="<si><r><t>日本</t></r><r><t>_x005F_x0041_</t></r><rPh><t>ニホン</t></rPh></si>",
    )
    assert cells(content) == [["1", "3", "", "=x+1", "日本_x0041_"]]


def test_a_register_with_a_title_block_and_merged_cells(read, vocabularies):
    made = book(
        [None, "Error log"],
        [None, "Subject:", "All", "Date:", "March"],
        *[[]] * 5,
        [None, "Subject", "Question", "My answer", "Correct answer"],
        [None, "Maths", "1+1", 3, 2],
        [None, None, "2+2", 5, 4],
        [None, None, "Capital of Peru", "Quito", "Lima"],
    )
    made.active.merge_cells("B1:E1")
    made.active.merge_cells("B9:B10")
    table = read(made)
    mapping = table.map(vocabularies["mistake"])
    subjects = {row.number: mapping.values(row)["subject"] for row in table}
    assert subjects == {9: "Maths", 10: "Maths", 11: ""}


def test_the_main_sheet_is_found_and_any_can_be_chosen(read):
    header = ["Front", "Back"]
    made = book(
        ["Fill in the next sheet."],
        Example=[header, *[["a", "b"]] * 5],
        German=[header, ["cat", "Katze"], ["dog", "Hund"]],
        French=[header, ["cat", "chat"]],
    )
    assert read(made).sheet.name == "German"
    assert read(made, sheet="french").sheet.name == read(made, sheet="4").sheet.name == "French"
    with pytest.raises(HardwayError, match="Sheet, Example, German, French"):
        read(made, sheet="Dutch")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (package("")[:200], "cut short"),
        (package("<c>"), "damaged"),
        (package('<c t="s"><v>9</v></c>'), "damaged"),
        (package("", prolog='<!DOCTYPE a [<!ENTITY b "c">]>'), "damaged"),
        (package("<a>" * 100 + "</a>" * 100), "damaged"),
        (package(f"<c><v>{'1' * 2_000_000}</v></c>"), "longer than the limit"),
        (package('<c r="XFD1"><v>1</v></c>'), "columns"),
        (b"PK\x05\x06" + bytes(18), "not an XLSX workbook"),
    ],
    ids=range(8),
)
def test_a_broken_or_hostile_workbook_gets_a_sentence(cells, content, cause):
    with pytest.raises(HardwayError, match=cause):
        cells(content)


def test_a_zip_bomb_is_refused_before_it_is_unpacked(read):
    with pytest.raises(HardwayError, match="unpacks to more"):
        read(package(" " * 20_000_000))
