"""What was finished or rated stays on the record, and what was taken back leaves nothing on it."""

from dataclasses import asdict
from datetime import timedelta

import pytest

from hardway.accounts import settings, users
from hardway.app.upkeep.purge import empty_trash
from hardway.app.upkeep.undo import undo, undo_change
from hardway.base.errors import HardwayError
from hardway.base.language import Translator
from hardway.collection import trash
from hardway.collection.cards import entry_of
from hardway.plan import tutorship
from hardway.plan.ahead import pauses
from hardway.plan.daily import assignments, plan, routines
from hardway.plan.review import stored_week
from hardway.scheduling import Grade, State
from hardway.storage import journal
from hardway.study.events import Mode


def record(session):
    """Tasks done, tasks assigned, and the mean rating."""
    result = asdict(stored_week.review(session).worded(Translator()))
    return result["tasks_completed"], result["tasks_assigned"], result["average_self_rating"]


def listed(session):
    return [(task.id, task.count, task.completed) for task in plan.on(session).tasks]


def test_each_task_counts_once_in_the_mean(learner):
    maths = [learner.mistake(f"m{n}") for n in range(5)]
    learner.answer([*maths, learner.mistake("p", subject="Physics")], day=1, sitting="all due")
    plan.mark(learner.on(1), "mistakes-1", rating=1)
    plan.mark(learner.on(1), "mistakes-2", rating=5)
    result = asdict(stored_week.review(learner.on(1)).worded(Translator()))
    assert result["average_self_rating"] == 3
    assert "what felt hardest" in result["next_week_focus"]  # every answer was right


def test_a_decks_reviews_and_its_new_cards_are_rated_apart(learner):
    _, cards = learner.deck("Spanish", 6)
    learner.impose(cards[:5], State(learner.on(0).today, 3))
    learner.answer(cards[:5], grade=Grade.AGAIN)
    learner.answer(cards[5:])
    assert sorted(stored_week.review(learner.on(0)).week.ratings) == [1, 5]
    plan.mark(learner.on(0), "new-1", rating=3)
    report = stored_week.review(learner.on(0))
    assert sorted(report.week.ratings) == [1, 3]
    assert [(area.mean, area.sittings) for area in report.areas] == [(2, 1)]


def erase_book(session):
    trash.delete_book(session, 1)
    empty_trash(session)


UPSETS = {
    "fewer minutes": lambda session: plan.set_minutes(session, 5),
    "the routine removed": lambda session: routines.remove(session, 1),
    "a pause": lambda session: pauses.start(session, session.today + timedelta(2)),
    "the book deleted": lambda session: trash.delete_book(session, 1),
    "the trash emptied": erase_book,
    "a later rollover": lambda session: settings.change(session, rollover_hour=6),
}


@pytest.mark.parametrize("upset", UPSETS)
def test_finished_and_rated_work_outlasts(learner, upset):
    def on(day):
        return learner.on(day - 7 / 24)  # at 05:00, just after the rollover

    learner.deck("Spanish", 20)
    routines.add(on(0), "Listening")
    for card in plan.cards_left(on(0), "new-1").cards:
        learner.answer([card], day=-7 / 24)
    plan.mark(on(0), "new-1", rating=1)
    plan.mark(on(0), "routine-1", done=True, rating=4)
    UPSETS[upset](on(0))
    assert record(on(0)) == (2, 2, 2.5)
    assert listed(on(0.25)) == [("new-1", 20, True), ("routine-1", 1, True)]
    assert record(on(1.25)) == (2, 2, 2.5)


def test_cards_added_after_a_task_was_finished_make_another_task(learner, session):
    learner.answer(learner.deck("Spanish", 3)[1])
    plan.mark(session, "new-1", rating=2)
    _, more = learner.deck("Spanish", 2)
    assert listed(session) == [("new-1", 3, True), ("new-1+", 2, False)]
    assert plan.cards_left(session, "2").cards == more
    learner.answer(more)
    assert listed(session) == [("new-1", 3, True), ("new-1+", 2, True)]
    assert record(session) == (2, 2, 3.5)


def test_a_finished_task_is_not_merged_with_the_small_books(learner, session):
    learner.answer(learner.deck("A", 1)[1])
    plan.mark(session, "new-1", rating=2)
    for size, name in enumerate("BCD", start=2):
        learner.deck(name, size)
    tasks = plan.on(session).tasks
    assert {t.area: (t.count, t.answered) for t in tasks} == {
        "A": (1, 1),
        "": (2, 0),
        "C": (3, 0),
        "D": (4, 0),
    }
    assert plan.on(session).tasks == tasks


def test_a_finished_drill_outlasts_its_cards(learner):
    book, cards = learner.deck("Spanish", 2)
    learner.answer(cards, grade=Grade.AGAIN)
    learner.answer(plan.cards_left(learner.on(1), "drill").cards, day=1, mode=Mode.CRAM)
    trash.delete_book(learner.on(1), book.id)
    assert listed(learner.on(1)) == [("drill", 2, True)]


def test_a_day_never_opened_keeps_its_work_too(learner):
    book, cards = learner.deck("Spanish", 60)
    learner.impose(cards, State(learner.on(1).today, 3))
    plan.set_minutes(learner.on(0), 5)
    learner.answer(cards[:30], day=1)
    trash.delete_book(learner.on(2), book.id)
    assert record(learner.on(2)) == (1, 1, 5)
    undo(learner.on(2))
    plan.set_minutes(learner.on(2), 60)
    assert record(learner.on(2)) == (1, 1, 5)


@pytest.mark.parametrize("tutor_removes_it", [True, False])
def test_a_tutors_task_that_was_rated_stays(on_day, tutor_removes_it):
    users.add(on_day(0), "Mei")
    tutor = users.add(on_day(0), "Tom")
    tutorship.grant(on_day(0), tutor.name)
    for title in ("Essay", "Reading", "Untouched"):
        given = assignments.add(on_day(0, tutor.id), 1, title)
        assignments.answer(on_day(0), given.id, accept=True)
    plan.mark(on_day(0), "assigned-1", done=True, rating=5)
    plan.mark(on_day(0), "assigned-2", rating=1)
    if tutor_removes_it:
        for task_id in (2, 3):
            assignments.remove(on_day(0, tutor.id), 1, task_id)
    else:
        tutorship.withdraw(on_day(0), tutor.id)
    assert listed(on_day(0)) == [("assigned-1", 1, True), ("assigned-2", 1, False)]
    assert record(on_day(1)) == (1, 2, 3)


@pytest.mark.parametrize(
    "remove",
    [
        lambda learner, tutor: assignments.remove(tutor, 1, 1),
        lambda learner, tutor: tutorship.withdraw(learner, 2),
        lambda learner, tutor: tutorship.resign(tutor, 1),
    ],
)
def test_a_tutors_task_removed_after_the_days_last_look_is_not_missed(on_day, remove):
    users.add(on_day(0), "Mei")
    tutorship.grant(on_day(0), users.add(on_day(0), "Tom").name)
    assignments.answer(on_day(0), assignments.add(on_day(0, 2), 1, "Essay").id, accept=True)
    for day in (0, 1):
        plan.on(on_day(day))
    remove(on_day(1), on_day(1, 2))
    assert record(on_day(2)) == (0, 1, None)


@pytest.mark.parametrize("undone_on", [0, 2])
@pytest.mark.parametrize("deck", ["Other", "Spanish"])
def test_cards_that_were_undone_leave_only_the_learners_own_tasks(learner, deck, undone_on):
    learner.deck("Spanish", 2)
    learner.deck(deck, 10)
    for day in range(undone_on + 1):
        plan.on(learner.on(day))
    undo(learner.on(undone_on))
    assert record(learner.on(3)) == (0, 3, None)


def test_cards_may_be_undone_after_newer_ones_were_added(learner, session):
    learner.deck("Spanish", 10)
    imported = journal.last_operation(session.db, 1)
    learner.answer(learner.deck("Spanish", 2)[1])
    plan.on(session)
    undo_change(learner.on(1), imported.id)
    assert record(learner.on(1)) == (1, 1, 5)


def test_cards_deleted_on_a_later_day_were_still_missed(learner, session):
    _, cards = learner.deck("Spanish", 2)
    plan.on(session)
    trash.delete(learner.on(1), [entry_of(card) for card in cards])
    assert record(learner.on(1)) == (0, 1, None)


def test_a_task_finished_but_for_undone_cards_is_finished(learner, session):
    learner.answer(learner.deck("Spanish", 2)[1])
    learner.deck("Spanish", 10)
    assert listed(session) == [("new-1", 12, False)]
    undo(session)
    assert record(learner.on(1)) == (1, 1, 5)


def test_what_was_removed_after_the_days_last_look_is_not_missed(learner, session):
    book, _ = learner.deck("Spanish", 2)
    routines.add(session, "Listening")
    plan.on(session)
    plan.on(learner.on(1))
    routines.remove(learner.on(1), 1)
    trash.delete_book(learner.on(1), book.id)
    assert record(learner.on(2)) == (0, 2, None)


def test_yesterday_can_be_ticked_and_rated_even_if_it_was_never_opened(on_day):
    routines.add(on_day(0), "Listening")
    monday = on_day(0).today
    plan.mark(on_day(1), "1", day=monday, done=True, rating=4)
    assert listed(on_day(1)) == [("routine-1", 1, False)]
    assert record(on_day(1)) == (1, 1, 4)
    with pytest.raises(HardwayError, match="more than a week old"):
        plan.mark(on_day(8), "1", day=monday, done=False)
    with pytest.raises(HardwayError, match="in the future"):
        plan.mark(on_day(1), "1", day=monday + timedelta(2), done=True)
