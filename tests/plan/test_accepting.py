"""The review says exactly what accepting it changes, and Today says what is in force."""

from datetime import date

import pytest

from hardway.base.errors import HardwayError
from hardway.plan.ahead import exams
from hardway.plan.daily import plan, routines
from hardway.plan.daily.day import Terms, open_day
from hardway.plan.review import weekly
from hardway.scheduling import Grade

SAME = "As things stand, tomorrow’s tasks stay the same."


def task(session, name):
    return next(each for each in plan.on(session).tasks if each.id == name)


def changes(session):
    return weekly.review(session).plan_changes


def test_a_good_week_with_no_more_cards_to_give_changes_nothing(learner, session):
    learner.answer(learner.deck("Spanish", 25)[1][:20])
    assert changes(session) == []
    weekly.accept(session)
    assert open_day(learner.on(1)).in_force is None


def test_what_is_promised_is_in_force_for_seven_days(learner, session):
    learner.answer(learner.deck("Spanish", 200)[1][:20], grade=Grade.EASY)
    faster = "New cards a day in Spanish: 25, in place of 20."
    assert changes(session) == [
        faster,
        "Tomorrow: “Learn 25 new cards · Spanish”, in place of “Learn 20 new cards · Spanish”.",
    ]
    weekly.accept(session)
    terms = Terms(date(2027, 3, 2), date(2027, 3, 8), [faster])
    assert changes(session) == []
    assert (open_day(session).in_force, open_day(session).from_tomorrow) == (None, terms)
    assert task(learner.on(1), "new-1").count == 25
    assert open_day(learner.on(7)).in_force == terms
    assert open_day(learner.on(8)).in_force is None


def test_a_slower_pace_that_an_exam_overrides_is_not_promised_for_tomorrow(learner, session):
    book, cards = learner.deck("Spanish", 200)
    learner.answer(cards[:20], grade=Grade.AGAIN)
    exams.set_date(session, book.id, date(2027, 3, 11))
    assert changes(session)[-1] == SAME


def test_a_later_review_says_what_it_ends(learner):
    _, cards = learner.deck("Spanish", 200)
    learner.answer(cards[:20], grade=Grade.EASY)
    weekly.accept(learner.on(0))
    learner.answer(cards[20:45], day=1, grade=Grade.AGAIN)
    assert changes(learner.on(1)) == [
        "No longer: New cards a day in Spanish: 25, in place of 20.",
        "Tomorrow: “Learn 20 new cards · Spanish”, in place of “Learn 25 new cards · Spanish”.",
    ]


def test_a_review_that_names_no_drill_leaves_the_usual_one(learner, session):
    weekly.accept(session)
    learner.answer(learner.deck("Spanish", 2)[1], day=1, grade=Grade.AGAIN)
    assert task(learner.on(2), "drill").area == "Spanish"


def test_a_review_left_open_overnight_is_accepted_as_it_was_shown(learner, session):
    _, cards = learner.deck("Spanish", 300)
    learner.answer(cards[:20])
    routines.add(session, "A past paper")
    shown = weekly.review(session)
    morning = learner.on(1)
    learner.answer(cards[20:40], day=1, grade=Grade.AGAIN)
    assert (shown.pace, weekly.review(morning).pace) == ("faster", "usual")

    accepted = weekly.accept(morning, ending=shown.last_day)
    assert (accepted.focus, accepted.completion_rate) == (shown.focus, shown.completion_rate)
    terms = ["New cards a day in Spanish: 25, in place of 20."]
    assert open_day(morning).in_force == Terms(morning.today, learner.on(7).today, terms)
    with pytest.raises(HardwayError, match="too old"):
        weekly.accept(learner.on(7), ending=shown.last_day)
