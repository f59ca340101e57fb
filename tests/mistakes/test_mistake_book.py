from datetime import date, timedelta

import pytest

from hardway.accounts import local_session
from hardway.base.errors import HardwayError
from hardway.base.language import Translator
from hardway.collection import media, trash
from hardway.study.answers import schedule_of
from hardway.study.mistakes import advice, capture, completion, library, saved
from hardway.study.mistakes.library import Filter, Status
from hardway.study.mistakes.mistake import Mistake
from hardway.study.queue import due_cards
from tests.support.samples import as_json, grade, log, picture

START = date(2027, 3, 1)


def test_the_ladder_counts_each_gap_from_the_day_of_the_answer(on_day):
    mistake = log(on_day(0))
    assert mistake.due == START + timedelta(1)
    for day, gap in [(1, 3), (6, 7), (13, 15), (28, 30)]:
        assert grade(on_day(day), mistake.card, "correct").state.due == START + timedelta(day + gap)
    mastered = grade(on_day(58), mistake.card, "correct").state
    assert (mastered.mastered, mastered.due, due_cards(on_day(999))) == (True, None, [])
    missed = grade(on_day(70), mistake.card, "wrong").state
    assert (missed.mastered, missed.due, missed.lapses) == (False, START + timedelta(71), 2)


def test_five_clicks_in_one_day_master_nothing(on_day):
    mistake = log(on_day(0))
    for _ in range(5):
        state = grade(on_day(1), mistake.card, "correct").state
    assert (state.streak, state.due) == (1, START + timedelta(4))


@pytest.mark.parametrize(
    ("missing", "cause"),
    [("title", "question"), ("mistake", "wrong answer"), ("answer", "solution")],
)
def test_a_mistake_needs_its_three_essentials(missing, cause):
    with pytest.raises(HardwayError, match=cause):
        Mistake.written(**{"title": "q", "mistake": "w", "answer": "a", missing: " "})


def test_logging_it_again_counts_a_repeat_and_keeps_each_wrong_answer(on_day):
    first = log(on_day(0), "3/4 + 1/6", tags="fractions")
    grade(on_day(1), first.card, "correct")
    again = as_json(log(on_day(2), "3/4+1/6", subject="MATHS", mistake="4/24", tags="lcd"))
    assert (again["id"], again["repeats"], again["due"]) == (first.id, 1, START + timedelta(3))
    assert (again["wrong_answers"], again["tags"]) == (["4/10", "4/24"], ["fractions", "lcd"])


def test_another_subject_solution_or_photo_is_another_mistake(session):
    white, black = (media.add(session, picture(colour=colour)) for colour in ("white", "black"))
    logged = [
        log(session),
        log(session, subject="Physics"),
        log(session, answer="1 1/12"),
        log(session, answer="11/120"),
        log(session, "", photos=[white]),
        log(session, "", photos=[black]),
    ]
    assert len({mistake.id for mistake in logged}) == 6
    assert log(session, "", photos=[white]).id == logged[4].id


def test_a_shared_tag_raises_importance_once_while_it_is_shared(session):
    first = log(session, "a", tags="LCD", importance="低")
    log(session, "b", tags="lcd", subject="Physics")
    assert not saved.get(session, first.id).frequently_missed
    others = [log(session, title, tags="lcd, signs") for title in "cd"]
    risen = saved.get(session, first.id)
    assert (risen.importance, risen.shared_tags, others[1].importance) == ("mid", ("LCD",), "high")
    assert capture.edit(session, first.id, takeaway="again").importance == "mid"
    trash.delete(session, [other.id for other in others])
    assert saved.get(session, first.id).importance == "low"


def test_importance_chosen_after_the_rise_stands(session):
    first, _ = log(session, "a", tags="lcd"), log(session, "b", tags="lcd")
    assert capture.edit(session, first.id, importance="low").importance == "low"
    low = Filter(importance="low").selection(session)
    assert [found.id for found in library.by_chapter(session, low)] == [first.id]


def test_the_queue_goes_by_misses_then_importance_then_due_day(on_day):
    old_low = log(on_day(0), "a", importance="low")
    early_mid, twice_low = log(on_day(1), "b"), log(on_day(1), "c", importance="low")
    late_mid, high = log(on_day(2), "d"), log(on_day(3), "e", importance="high")
    risen = [log(on_day(4), title, tags="lcd") for title in "fg"]
    grade(on_day(4), twice_low.card, "wrong")
    expected = [twice_low, high, *risen, early_mid, late_mid, old_low]
    assert due_cards(on_day(9)) == [mistake.card for mistake in expected]


def test_an_error_type_is_suggested_only_on_evidence_and_can_be_changed(session):
    slip = log(session, "-2-3", mistake="5", answer="-5")
    assert (slip.type, slip.type_suggested) == ("arithmetic", True)
    assert log(session, mistake="Lyon", answer="Paris").type is None
    chosen = as_json(capture.edit(session, slip.id, type="审题型"))
    assert (chosen["type"], chosen["type_suggested"]) == ("reading", False)
    assert capture.edit(session, slip.id, type="none").type is None
    with pytest.raises(HardwayError, match="not an error type"):
        capture.edit(session, slip.id, type="bad luck")


def test_editing_keeps_the_schedule(on_day):
    mistake = log(on_day(0))
    before = grade(on_day(1), mistake.card, "correct")
    edited = capture.edit(on_day(2), mistake.id, title="new", subject="Algebra", day=START)
    assert (edited.subject, schedule_of(on_day(1), edited.card)) == ("Algebra", before)


def test_a_dated_mistake_is_due_the_day_after_its_date(session):
    assert log(session, day=START - timedelta(5)).due == START - timedelta(4)
    with pytest.raises(HardwayError, match="in the future"):
        log(session, "b", day=START + timedelta(1))


def test_a_review_on_demand_takes_any_filter(on_day):
    session = on_day(0)
    wanted = log(
        session,
        "a",
        chapter="Ratio",
        tags="x",
        question_type="Proof",
        type="formula",
        importance="高",
    )
    log(on_day(1), "b", subject="Physics")
    for chosen in [
        Filter(subject="maths"),
        Filter(chapter="ratio"),
        Filter(tag="X"),
        Filter(question_type="proof"),
        Filter(type="公式型"),
        Filter(importance="high"),
        Filter(status=Status.DUE),
    ]:
        assert library.review_cards(on_day(1), chosen.selection(on_day(1))) == [wanted.card], chosen


def test_advice_names_where_to_start(session):
    def advised():
        return advice.where_to_start(session, Filter().selection(session), Translator())

    assert advised() == ""
    for title, chapter in [("a", "Ratio"), ("b", "Ratio"), ("c", "Angles")]:
        log(session, title, chapter=chapter, type="reading")
    assert advised().startswith("Start with Ratio, where 2 of these went wrong. Underline")
    log(session, "c")
    assert advised().startswith("Start with the 1 that you have got wrong more than once.")


def test_the_library_counts_by_subject_type_and_mastery(on_day):
    mastered = log(on_day(0), "a", type="formula")
    log(on_day(0), "b", subject="Physics", type="none")
    for day in (1, 4, 11, 26, 56):
        grade(on_day(day), mastered.card, "correct")
    assert library.overview(on_day(56), Filter().selection(on_day(56))) == library.Overview(
        2, 1, {"Maths": 1, "Physics": 1}, {"formula": 1, "none": 1}
    )


def test_tags_are_suggested_from_the_text_and_the_chapter(session):
    log(session, "a", tags="fractions, angles")
    log(session, "b", tags="unit rate", chapter="Ratio")
    assert completion.suggest_tags(session, "Maths", "Ratio", "Add the fraction") == [
        "fractions",
        "unit rate",
    ]
    assert completion.suggest_tags(session, "Physics", "Optics", "A lens") == ["Optics"]


def test_a_repeat_keeps_its_own_takeaway_source_and_extra_fields(session):
    log(session, takeaway="Find the LCD", source="Quiz 1", extra={"Page": "4"})
    for _ in range(2):
        again = log(session, takeaway="Estimate first", source="Quiz 1", extra={"Page": "9"})
    assert (again.takeaway, again.source, again.extra) == (
        "Find the LCD; Estimate first",
        "Quiz 1",
        {"Page": "4; 9"},
    )


def test_choosing_the_importance_that_it_rose_to_outlasts_the_rise(session):
    first, _ = log(session, "a", tags="lcd"), log(session, "b", tags="lcd")
    assert capture.edit(session, first.id, importance="high", tags="signs").importance == "high"


def test_a_search_does_not_match_the_importance(session):
    midpoint, _ = log(session, "Find the midpoint"), log(session, "Find the slope")
    found = library.by_chapter(session, Filter("mid").selection(session))
    assert [each.id for each in found] == [midpoint.id]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("概念不清", "conceptual"),
        ("公式記錯", "formula"),
        ("计算失误", "arithmetic"),
        ("Calculation errors", "arithmetic"),
        ("Wrong method", "reasoning"),
        ("Misread question", "reading"),
    ],
)
def test_an_error_type_is_known_by_its_everyday_names(session, written, meant):
    assert log(session, type=written).type == meant


def test_an_explanation_that_mentions_a_type_is_not_that_type(session):
    with pytest.raises(HardwayError, match="not an error type"):
        log(session, type="used the area formula")


def test_the_library_survives_a_mistake_logged_while_it_is_read(session, monkeypatch):
    log(session, "a", chapter="Fractions")
    read_rows = library.by_chapter

    def interrupted(*args):
        with local_session() as other:
            log(other, "b", chapter="Signs")
        return read_rows(*args)

    monkeypatch.setattr(library, "by_chapter", interrupted)
    groups = library.grouped(session, Filter().selection(session), limit=50, offset=0)
    assert [chapter.name for chapter, _ in groups] == ["Fractions"]
