"""Today's plan: what goes in it, and how its tasks get done."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardway.app.upkeep.purge import empty_trash
from hardway.app.upkeep.undo import undo
from hardway.base.errors import HardwayError
from hardway.collection import trash
from hardway.plan.ahead import exams
from hardway.plan.daily import plan, records, routines, time_budget
from hardway.plan.daily.task import Task, TaskKind
from hardway.plan.review import stored_week
from hardway.scheduling import Grade, State
from hardway.study import durations
from hardway.study.events import Mode


def listed(session):
    return [(task.kind, task.count, task.completed) for task in plan.on(session).tasks]


def test_study_tasks_tick_themselves_off_and_the_plan_holds_still(learner):
    mistake = learner.mistake("1/2 + 1/3")
    _, cards = learner.deck("Spanish", 5)
    learner.answer(cards[:2], grade=Grade.AGAIN)
    assert listed(learner.on(1))[:2] == [("mistakes", 1, False), ("reviews", 2, False)]

    learner.answer([mistake, cards[0], cards[2]], day=1)
    session = learner.on(1)
    assert listed(session) == [
        ("mistakes", 1, True),
        ("reviews", 2, False),
        ("drill", 2, False),
        ("new", 3, False),
    ]
    _, reviews, drill, new = plan.on(session).tasks
    assert (plan.cards_left(session, reviews.id).cards, plan.cards_left(session, new.id).cards) == (
        [cards[1]],
        cards[3:],
    )
    learner.answer(plan.cards_left(session, drill.id).cards, day=1, mode=Mode.CRAM)
    assert listed(session)[1:3] == [("reviews", 2, False), ("drill", 2, True)]


def test_due_work_comes_before_new_cards_when_minutes_are_short(learner, session):
    _, cards = learner.deck("Spanish", 60)
    learner.impose(cards[:40], State(session.today, 3))
    durations.set_minutes_per_day(session, 5)
    today = plan.on(session)
    assert (listed(session), today.left_out, today.minutes) == ([("reviews", 30, False)], 10, 5)


def test_the_plan_learns_how_long_answers_take(learner):
    _, cards = learner.deck("Spanish", 40)
    learner.answer(cards[:20], grade=Grade.EASY, duration_ms=60_000)
    assert listed(learner.on(1)) == [("new", 15, False)]


def test_many_small_books_share_a_task(learner, session):
    for size, name in enumerate("ABCDE", start=1):
        learner.deck(name, size)
    assert {t.area: t.count for t in plan.on(session).tasks} == {"E": 5, "D": 4, "": 6}


STUDY_KINDS = [kind for kind in TaskKind if kind not in (TaskKind.ROUTINE, TaskKind.ASSIGNED)]


@given(
    st.lists(st.tuples(st.sampled_from(STUDY_KINDS), st.floats(3, 600), st.integers(0, 500))),
    st.integers(5, 120),
)
def test_study_tasks_never_outgrow_the_minutes(work, minutes):
    wanted = [Task(str(n), kind, "", "", each, count) for n, (kind, each, count) in enumerate(work)]
    fitted = time_budget.fit(wanted, minutes)
    assert sum(task.seconds for task in fitted) <= 60 * minutes + 0.01
    assert all(task.count <= wanted[int(task.id)].count for task in fitted)


def test_a_recurring_task_comes_on_its_days_and_is_ticked_by_hand(on_day):
    added = routines.add(on_day(0), "英语听力", 15, weekdays=["Monday", "wed"])
    assert (added.area, added.skill) == ("listening", "listening")
    assert [len(listed(on_day(day))) for day in range(3)] == [1, 0, 1]
    task = plan.mark(on_day(2), "1", done=True, rating=4, weak_points="numbers，dates")
    assert (task.completed, task.weak_points) == (True, ("numbers", "dates"))
    routines.remove(on_day(3), added.id)
    assert listed(on_day(7)) == []
    assert [task.title for task in records.assigned(on_day(7), on_day(2).today)] == ["英语听力"]


def test_a_study_task_can_be_rated_but_not_ticked(learner, session):
    learner.deck("Spanish", 1)
    with pytest.raises(HardwayError, match="ticks itself off"):
        plan.mark(session, "1", done=True)
    with pytest.raises(HardwayError, match="no task 2"):
        plan.mark(session, "2", rating=3)
    assert plan.mark(session, "1", rating=3).self_rating == 3
    assert plan.mark(session, "1", rating=0).self_rating is None


def test_looking_at_the_plan_is_not_the_last_thing_to_undo(learner, session):
    _, cards = learner.deck("Spanish", 2)
    learner.answer(cards[:1])
    plan.on(session)
    assert undo(session).undone == "Answer a card"


def test_emptying_the_trash_leaves_past_plans_readable(learner):
    book, cards = learner.deck("Spanish", 2)
    exams.set_date(learner.on(0), book.id, learner.on(0).today + timedelta(9))
    plan.on(learner.on(0))
    learner.answer(cards)
    trash.delete_book(learner.on(1), book.id)
    assert exams.outlooks(learner.on(1)) == []
    assert empty_trash(learner.on(1)).removed == 2
    assert len(stored_week.review(learner.on(1)).week.tasks) == 1
