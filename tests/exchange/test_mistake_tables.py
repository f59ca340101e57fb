import json
from dataclasses import asdict
from datetime import date

import pytest

from hardway.app.upkeep.undo import undo
from hardway.base.errors import HardwayError
from hardway.exchange.mistakes import merge
from hardway.study.mistakes import capture
from tests.support.importing import bring, counts, stored

LOG = """Topic,Question,My answer,Correct answer,Why it happened
Fractions,1/2 + 1/3,2/5,5/6,Added both parts
Signs,-2 - 3,-1,-5,
Fractions,1/2 + 1/3,1/5,5/6,
Fractions,1/2 + 1/3,1/5,5/6,
Signs,4 - 9,,-5,
"""


def test_a_log_gives_mistakes_repeats_and_a_reason_for_each_skipped_row(session):
    told = asdict(bring(session, "log.csv", LOG, subject="Maths"))

    assert (told["added"], told["updated"], told["repeats"]) == (2, 2, 2)
    assert told["skipped"] == [{"row": 6, "reason": "A mistake needs the wrong answer or working."}]
    first = stored(session)[0]
    assert (first["subject"], first["chapter"]) == ("Maths", "Fractions")
    assert first["wrong_answers"] == ["2/5", "1/5", "1/5"]
    assert first["extra"] == {"Why it happened": "Added both parts"}


def test_a_second_import_changes_nothing_even_after_edits(session, on_day):
    bring(session, "log.csv", LOG, subject="Maths")
    first, second = (entry["id"] for entry in stored(session))
    capture.edit(session, first, title="A half plus a third", mistake="two fifths")
    capture.edit(session, second, subject="Algebra")
    before = stored(session)

    assert counts(bring(on_day(3), "log.csv", subject="Maths")) == (0, 0, 4)
    assert stored(session) == before


def test_a_row_added_to_the_log_is_one_more_repeat(session):
    bring(session, "log.csv", LOG)
    assert counts(bring(session, "log.csv", LOG + "Signs,-2 - 3,-1,-5,\n")) == (0, 1, 4)


def test_the_same_slip_on_another_date_is_a_repeat(session):
    header = "Date,Question,Wrong answer,Solution\n"
    bring(session, "january.csv", header + "2027-01-05,7 × 8,54,56\n")
    assert counts(bring(session, "february.csv", header + "2027-02-05,7 × 8,54,56\n")) == (0, 1, 0)


def test_a_dry_run_counts_truly_and_one_undo_takes_an_import_back(session):
    forecast = bring(session, "log.csv", LOG, dry_run=True)
    assert session.db.value("SELECT count(*) FROM books") == 0

    assert bring(session, "log.csv") == forecast
    undo(session)
    assert stored(session) == []


def test_a_failure_halfway_stores_nothing(session, monkeypatch):
    def fail(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr(merge, "_repeat", fail)
    with pytest.raises(KeyboardInterrupt):
        bring(session, "log.csv", LOG)
    assert stored(session) == []


def test_values_that_we_do_not_know_are_kept_and_cost_no_row(session):
    report = bring(
        session,
        "log.csv",
        "Question,My answer,Answer,Error type,Priority,Date\n"
        "Capital of Peru,Quito,Lima,Silly mistake,urgent,last week\n",
    )
    [entry] = stored(session)
    assert (entry["type"], entry["importance"]) == (None, "mid")
    assert entry["extra"] == {
        "Error type": "Silly mistake",
        "Priority": "urgent",
        "Date": "last week",
    }
    assert "Date: last week" in report.notes[0]


def test_chinese_headers_and_values(session):
    bring(
        session,
        "错题.csv",
        "科目,題目,我的答案,正确答案,错因,知识点,重要程度,日期\n"
        "数学,3×4,7,12,审题型,乘法、口算,高,2027年2月3日\n",
        subject="Unused",
    )
    [entry] = stored(session)
    assert (entry["subject"], entry["type"], entry["importance"]) == ("数学", "reading", "high")
    assert (entry["tags"], entry["date"]) == (["乘法", "口算"], date(2027, 2, 3))


def test_a_log_that_lacks_a_column_is_refused_rather_than_taken_for_cards(session):
    with pytest.raises(HardwayError, match="No column for"):
        bring(session, "log.csv", "Question,My answer\n7 × 8,54\n")


def test_a_mistake_book_keeps_its_progress(session):
    def record(title, **more):
        made = {"createdAt": "2027-02-01T23:30:00.000Z", "qtype": "未知", "subject": "未分类"}
        return {"id": 1, "title": title, "mistake": "no", "answer": "yes", **made, **more}

    book = [
        record("Done", intervalIdx=5, nextDue=None, mastery="已掌握", count=3),
        record("Halfway", intervalIdx=2, nextDue="2027-03-04", lastReviewed="2027-02-25", count=2),
        record("Old", tags=["判别式，因式分解"], type="概念型"),
        {"id": 2, "title": "", "mistake": "", "answer": ""},
    ]
    report = bring(session, "mistake-book.json", json.dumps({"records": book}))

    assert [each.row for each in report.skipped] == [4]
    assert [
        (entry["times_wrong"], entry["correct_in_a_row"], entry["due"], entry["mastered"])
        for entry in stored(session)
    ] == [(3, 5, None, True), (2, 2, date(2027, 3, 4), False), (1, 0, date(2027, 2, 2), False)]
    assert counts(bring(session, "mistake-book.json")) == (0, 0, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('{"records": [', "cut short"),
        ('{"a": 1}', "neither"),
        ("[" * 99999, "deeply"),
    ],
    ids=["empty", "cut", "other", "deep"],
)
def test_other_json_gets_a_sentence(session, text, cause):
    with pytest.raises(HardwayError, match=cause):
        bring(session, "some.json", text)


@pytest.mark.parametrize(
    "header",
    [
        "Problem statement,My Ans,Correct Ans",
        "Question,Answer chosen,Official answer",
        "Question,What I put,Right option",
        "Question,Student's response,Expected response",
        "错题内容,我的错误答案,正确的做法",
        "題目描述,我的選項,正確選項",
    ],
)
def test_names_built_from_the_usual_parts_are_known(session, header):
    bring(session, "log.csv", f"Date,{header}\n2027-01-05,7 × 8,54,56\n")
    [found] = stored(session)
    assert (found["title"], found["mistake"], found["answer"]) == ("7 × 8", "54", "56")


def test_a_log_with_unknown_answer_columns_does_not_become_cards_backed_by_its_dates(session):
    log = "Date,Section,Question,Mine,Theirs,Error type,Notes,Week\n2027-01-05,A,7 × 8,54,56,,,1\n"
    with pytest.raises(HardwayError, match="No column for Wrong answer"):
        bring(session, "log.csv", log)
