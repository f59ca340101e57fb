"""Recall, retention, streaks and the hardest cards."""

from datetime import UTC, datetime
from statistics import fmean

import pytest

from hardway.accounts import Session, settings
from hardway.collection import cards, trash
from hardway.scheduling import Grade, forgetting_curve
from hardway.study import answers, bulk
from hardway.study import settings as book_settings
from hardway.study.events import Mode
from hardway.study.progress import hardest, recall
from hardway.study.progress.report import Retention, progress
from hardway.study.progress.share import share
from tests.progress.learner import day


@pytest.mark.parametrize(
    ("part", "whole", "percent"),
    [(3, 9, None), (0, 10, 0), (5, 40, 13), (1, 900, 1), (899, 900, 99), (10, 10, 100)],
)
def test_small_counts_have_no_percentage_and_nearly_all_is_not_all(part, whole, percent):
    assert share(part, whole).percent == percent


def test_recall_meets_ninety_percent_when_the_stability_has_passed(learner, session):
    learner.card_due(10, interval=10)
    learner.card("Never met")
    bulk.suspend(session, [cards.entry_of(learner.card_due(-300))])
    estimate = progress(session).recall
    assert (estimate.cards, estimate.days[-1].day) == (1, day(30))
    assert (estimate.days[0].recall, estimate.days[10].recall) == (1, 0.9)


def test_a_mistake_counts_towards_recall_only_once_it_is_put_right(learner, on_day):
    first = learner.log("First", -3)
    learner.log("Second", 0)
    assert progress(on_day()).recall is None
    learner.right(first, -2)
    estimate = progress(on_day()).recall
    assert (estimate.cards, estimate.sampled, estimate.days[1].recall) == (1, 1, 0.9)
    learner.wrong(first, 1)
    assert progress(on_day(1)).recall is None


def test_the_target_is_the_mean_of_the_cards_own(learner, session):
    learner.card_due(1, "Eager")
    learner.card_due(1, "Usual")
    book_settings.change(session, learner.book("Eager"), retention=0.96)
    assert progress(session).recall.target == 0.93
    assert progress(session, [learner.book("Eager")]).recall.target == 0.96


def test_a_large_collection_is_sampled_evenly(learner, session, monkeypatch):
    monkeypatch.setattr(recall, "SAMPLE", 20)
    for overdue in range(60):
        learner.card_due(-overdue)
    estimate = progress(session).recall
    exact = fmean(forgetting_curve(10, 10 + overdue) for overdue in range(60))
    assert (estimate.cards, estimate.sampled) == (60, pytest.approx(20, abs=5))
    assert estimate.days[0].recall == pytest.approx(exact, abs=0.01)


def test_retention_covers_exactly_fourteen_days_of_first_answers(learner, session):
    card = learner.card()
    learner.wrong(card, -20, -14)
    learner.right(card, -13)
    learner.wrong(card, -5, mode=Mode.CRAM)
    answers.take_back(session, learner.wrong(card, -4))
    learner.wrong(card, 0)
    learner.right(card, 0)
    learner.right(learner.card("New today"), 0)
    report = progress(session)
    assert (report.retention, report.retention_today) == (Retention(1, 2, 0.5, 14), share(0, 1))


def test_streaks_come_from_the_whole_history(learner, on_day):
    learner.right(learner.card(), -400, -399, -398, -397, -2, -1)
    activity = progress(on_day(0))
    assert (activity.streak, activity.longest_streak, activity.reviews) == (2, 4, 6)
    assert [each.reviews for each in activity.reviews_by_day] == [0] * 27 + [1, 1, 0]
    assert progress(on_day(400)).streak == 0


@pytest.mark.parametrize(
    "move",
    [{"time_zone": "Pacific/Kiritimati"}, {"time_zone": "Pacific/Pago_Pago"}, {"rollover_hour": 6}],
)
def test_travel_cannot_rewrite_a_streak(learner, session, move):
    def at(offset, hour):
        return Session(session.db, now=datetime(*day(offset).timetuple()[:3], hour, tzinfo=UTC))

    card = learner.card()
    # Early and late by turns: counted anew in another zone, these days would merge and leave gaps.
    for offset, hour in ((-3, 23), (-2, 5), (-1, 23), (0, 5)):
        answers.answer(at(offset, hour), answers.Answer(card, Grade.GOOD))
    settings.change(session, **move)
    activity = progress(at(0, 5))
    assert (activity.streak, activity.longest_streak) == (4, 4)


def test_the_change_to_summer_time_keeps_a_streak(learner, session):
    settings.change(session, time_zone="America/New_York")
    card = learner.card()
    for instant in ("13T04:30-05:00", "14T04:10-04:00", "16T03:50-04:00"):
        then = Session(session.db, now=datetime.fromisoformat(f"2027-03-{instant}"))
        answers.answer(then, answers.Answer(card, Grade.GOOD))
    assert progress(then).streak == 3


def test_a_clock_that_was_wrong_for_a_while_leaves_the_streak(learner, on_day):
    learner.right(learner.card(), -2, -1, 0)
    learner.right(learner.card("On a wrong clock"), 365, -365)
    assert progress(on_day(0)).streak == 3


def hardest_of(session):
    return [
        (cards.card_id(*cards.parse_name(card.id)), card.lapses)
        for card in progress(session).hardest
    ]


def test_hardest_cards_are_judged_on_recent_lapses(learner, session):
    once_hard, twice, early, late = (learner.card() for _ in range(4))
    learner.wrong(once_hard, -60, -50, -40, -30)
    for card in (twice, early, late):
        learner.right(card, -45)
    learner.wrong(twice, -29, -9, -9, -9)
    learner.wrong(early, -8)
    learner.wrong(late, -1)
    assert hardest_of(session) == [(twice, 2), (late, 1), (early, 1)]


def test_what_is_no_lapse(learner, session):
    crammed, undone, suspended, reset, deleted = met = [learner.card() for _ in range(5)]
    for card in met:
        learner.right(card, -9)
    learner.wrong(learner.card("First sight"), -1, -1)
    learner.wrong(crammed, -1, mode=Mode.CRAM)
    answers.take_back(session, learner.wrong(undone, -1))
    for card, act in ((suspended, bulk.suspend), (reset, bulk.reset), (deleted, trash.delete)):
        learner.wrong(card, -1)
        act(session, [cards.entry_of(card)])
    learner.log("Logged once", on=-1)
    assert hardest_of(session) == []


def test_first_sights_do_not_crowd_out_a_real_lapse(learner, session):
    repeated = learner.log("Logged twice", on=-40)
    learner.log("Logged twice", on=-20)
    for _ in range(2 * hardest.MOST + 1):
        learner.wrong(learner.card(), 0)
    assert hardest_of(session) == [(repeated, 1)]


def test_a_hard_cloze_keeps_its_answer_hidden(learner, session):
    learner.wrong(learner.card("{{c1::Boise}} is the capital of Idaho"), -2, -1)
    [card] = progress(session).hardest
    assert "capital of Idaho" in card.question
    assert "Boise" not in card.question
