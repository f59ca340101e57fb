"""Day 0 is today. Days far from it are what a wrong clock says."""

from datetime import timedelta
from pathlib import Path

import pytest

from hardway.accounts import Session
from hardway.app.upkeep.checks import check
from hardway.app.upkeep.undo import undo
from hardway.collection import cards
from hardway.collection.search import Selection
from hardway.exchange import exports
from hardway.storage import tables
from hardway.storage.migrate import migrations
from hardway.study import bulk, history
from hardway.study.answers import schedule_of, take_back
from hardway.study.queue import due_cards
from hardway.study.stats import stats
from tests.support.importing import bring
from tests.support.samples import add_card, grade, log

AHEAD = 1000


def days_of(session, card):
    return [(event.day - session.today).days for event in history.of_cards(session, [card])[card]]


@pytest.mark.parametrize("ahead", [2, AHEAD])
@pytest.mark.parametrize("seen", [False, True])
def test_a_later_answer_brings_the_card_back(on_day, session, ahead, seen):
    card = add_card(session)
    before = grade(on_day(ahead), card, "easy")
    after = grade(session, card, "again", seen=before.last_event if seen else None)
    assert after.due(session.today) <= session.today + timedelta(3)
    assert (days_of(session, card), stats(session).reviews_today) == ([0, 0], 2)
    assert not check(session).problems


def test_a_reset_brings_it_back_and_each_step_can_be_undone(on_day, session):
    card = add_card(session)
    grade(on_day(AHEAD), card, "good")
    bulk.reset(session, [cards.entry_of(card)])
    assert due_cards(session) == [card]
    undo(session)
    assert days_of(session, card) == [0]
    undo(session)
    assert (days_of(session, card), stats(session).reviews) == ([], 0)


def test_a_repair_brings_it_back_and_deletes_no_event(on_day, session):
    card = cards.card_id(log(on_day(-1)).id)
    grade(on_day(AHEAD), card, "good", id="ahead")
    assert [finding.kind for finding in check(session).problems] == ["future"]
    assert not check(session, repair=True).problems
    assert schedule_of(session, card).state.due == session.today + timedelta(3)
    assert session.db.value("SELECT day FROM events WHERE id = 'ahead'") > "2029"


def test_a_read_shows_the_card_and_writes_nothing(on_day, session, hardway):
    card, mistake = add_card(session), cards.card_id(log(on_day(-1)).id)
    for each in (card, mistake):
        grade(on_day(AHEAD), each, "again")
    assert hardway.json("stats")["due"] == len(hardway.json("due")) == 2
    assert days_of(session, card) == [AHEAD]
    grade(session, card, "good")
    assert (due_cards(session), stats(session).streak) == ([mistake], 1)


def test_reading_under_a_clock_that_is_weeks_behind_moves_nothing(on_day, session, hardway):
    card = add_card(on_day(-30))
    answered = grade(on_day(20), card, "easy")
    for command in ("today", "due", "stats"):
        hardway(command)
    assert schedule_of(session, card) == answered
    assert due_cards(on_day(20)) == []


@pytest.mark.parametrize("behind", [-9000, -20])
def test_a_clock_that_is_behind_changes_no_date(on_day, session, behind):
    card = add_card(on_day(-30))
    for day in range(-16, 0):
        grade(on_day(day), card, "good")
    wrong = on_day(behind)
    assert not check(wrong, repair=True).repaired
    grade(wrong, card, "again")
    assert days_of(session, card) == [*range(-16, 0), behind]
    assert schedule_of(session, card).state.streak == 0
    assert not check(session).problems


def test_an_answer_from_a_device_that_was_behind_follows_the_one_that_it_saw(on_day, session):
    card = add_card(on_day(-5))
    seen = grade(on_day(-5), card, "good").last_event
    grade(on_day(-1), card, "good")
    grade(session, card, "again", seen=seen, at=on_day(-3000).now)
    assert days_of(session, card) == [-5, -5, -1]


@pytest.mark.parametrize(("offline", "days"), [(-3, [-3, -2]), (-1, [-2, -1])])
def test_an_offline_answer_joins_one_given_elsewhere(on_day, session, offline, days):
    card = add_card(on_day(-5))
    grade(on_day(-2), card, "good", seen="")
    grade(session, card, "again", id="offline", seen="", at=on_day(offline).now)
    assert days_of(session, card) == days
    take_back(session, "offline")
    assert days_of(session, card) == [-2]


def test_a_package_with_a_review_from_the_future_adds_it_once(on_day, session):
    with tables.blank(len(migrations())) as db:
        ahead = Session(db, now=on_day(AHEAD).now)
        grade(ahead, add_card(ahead), "good")
        exports.to_file(ahead, Selection(), Path("ahead.apkg"))
    for _ in range(2):
        bring(session, "ahead.apkg")
        check(session, repair=True)
        assert stats(session).reviews == 1
        assert schedule_of(session, 1001).state.due < session.today + timedelta(30)
