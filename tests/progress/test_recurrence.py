from hardway.collection import cards, trash
from hardway.study import answers
from hardway.study.events import Mode
from hardway.study.progress.report import progress
from tests.progress.learner import day


def counted(share):
    return share.count, share.of


def test_a_mistake_counts_once_in_each_week_and_once_in_the_total(learner, session):
    stubborn = learner.log("Stubborn", on=-20, error_type="formula")
    learner.wrong(stubborn, -7, -6, -1)
    learner.right(stubborn, 0)
    learner.right(learner.log("Learned", on=-20, error_type="formula"), -7)
    learner.right(learner.log("Untyped", on=-20), -8)
    learner.log("Repeated", on=-20, error_type="reading")
    learner.log("Repeated", on=0)

    recurrence = progress(session).recurrence
    assert counted(recurrence) == (2, 4)
    assert {week.start: counted(week) for week in recurrence.weeks if week.of} == {
        day(-14): (0, 1),
        day(-7): (1, 2),
        day(0): (1, 2),
    }
    assert [(each.type, counted(each)) for each in recurrence.types] == [
        ("formula", (1, 2)),
        ("reading", (1, 1)),
        (None, (0, 1)),
    ]


def test_what_never_counts(learner, session):
    learner.wrong(learner.log("Redone at once", on=-3), -3)
    learner.wrong(learner.log("Tested", on=-3), -1, mode=Mode.TEST)
    answers.take_back(session, learner.wrong(learner.log("Undone", on=-3), -1))
    learner.wrong(learner.log("Before the eight weeks", on=-60), -50)
    learner.wrong(deleted := learner.log("Deleted", on=-3), -1)
    trash.delete(session, [cards.entry_of(deleted)])
    learner.wrong(learner.card(), -2, -1)
    assert counted(progress(session).recurrence) == (0, 0)


def test_each_book_has_its_own_and_a_deck_has_none(learner, session):
    learner.wrong(learner.log("Sum", on=-60), -49)
    learner.right(learner.log("Force", on=-3, subject="Physics"), -1)
    learner.card()
    assert counted(progress(session, [learner.book("Maths")]).recurrence) == (1, 1)
    assert counted(progress(session, [learner.book("Physics")]).recurrence) == (0, 1)
    assert progress(session, [learner.book("Words")]).recurrence is None


def test_the_command_leads_with_recurrence(learner, hardway):
    assert "Nothing to measure yet" in hardway("progress").stdout
    learner.wrong(learner.log("What is 7 * 8?", on=-3, error_type="arithmetic"), -1)
    printed = hardway("progress").stdout
    assert printed.startswith("Recurred   1 of 1 ")
    assert "What is 7 * 8?" in printed
    assert "No book is named" in hardway("progress", "--book", "Latin", code=1).stderr
