"""Rows are damaged with raw SQL; the report must be exact, and a second run clean."""

import sqlite3
from contextlib import closing

import pytest

from hardway.app.upkeep.checks import check
from hardway.collection import media
from hardway.storage import backups
from tests.support.samples import add_card, grade, log, picture

PHOTO = media.name_of(picture())


@pytest.fixture
def filled(on_day):
    log(on_day(0), tags="lcd", photos=[media.add(on_day(0), picture())])
    card = add_card(on_day(0))
    for day in (0, 3):
        grade(on_day(day), card, "good")
    session = on_day(3)
    assert check(session).problems == []
    return session


def damage(session, sql):
    sqlite = session.db.dialect == "sqlite"
    switch = "PRAGMA foreign_keys = {}" if sqlite else "SET session_replication_role = {}"
    session.db.execute(switch.format("OFF" if sqlite else "replica"))
    session.db.execute(sql)
    session.db.execute(switch.format("ON" if sqlite else "origin"))


def told(findings):
    return [(finding.kind, finding.examples) for finding in findings]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("UPDATE schedules SET due = '2030-01-01' WHERE card_id = 2001", [("schedules", ["2-1"])]),
        ("UPDATE schedules SET due = 'soon'", [("schedules", ["1-1", "2-1"])]),
        ("DELETE FROM schedules WHERE card_id = 1001", [("schedules", ["1-1"])]),
        ("UPDATE schedules SET book_id = 9 WHERE card_id = 1001", [("orphans", ["1001"])]),
        (
            "UPDATE daily_totals SET reviews = 5 WHERE day > '2027-03-01'",
            [("totals", ["2027-03-04"])],
        ),
        ("DELETE FROM search WHERE rowid = 2", [("search", ["2"])]),
        ("UPDATE labels SET value = 'other' WHERE name = 'tag'", [("search", ["1"])]),
        ("INSERT INTO labels VALUES (9, 'tag', 'a', 'a', 1)", [("orphans", ["9"])]),
        (
            "UPDATE entries SET trashed_at = 1, trashed_by = 1 WHERE id = 2",
            [("cards", ["2-1"]), ("search", ["2"])],
        ),
    ],
)
def test_what_is_derived_is_found_and_rebuilt(filled, sql, expected):
    damage(filled, sql)
    assert told(check(filled).problems) == expected
    report = check(filled, repair=True)
    assert (told(report.repaired)[: len(expected)], report.problems) == (expected, [])
    assert check(filled, repair=True).repaired == []


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("UPDATE entries SET content = '{' WHERE id = 2", [("entries", ["2"])]),
        ("UPDATE events SET state = '' WHERE card_id = 2001", [("history", ["2-1"])]),
        ("DELETE FROM media", [("media", [PHOTO])]),
        ("UPDATE entries SET author_id = 9 WHERE id = 1", [("orphans", ["1"])]),
    ],
)
def test_a_lost_fact_is_reported_and_left_alone(filled, sql, expected):
    damage(filled, sql)
    report = check(filled, repair=True)
    assert (told(report.problems), report.repaired) == (expected, [])


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize("table", ["card_counts", "schedule_counts"])
def test_a_wrong_count_is_found_and_counted_again(filled, table):
    before = filled.db.column(f"SELECT cards FROM {table}")
    damage(filled, f"UPDATE {table} SET cards = cards + 1")
    report = check(filled, repair=True)
    assert (told(report.repaired), report.problems) == ([("counts", [table])], [])
    assert filled.db.column(f"SELECT cards FROM {table}") == before


def test_damaged_media_comes_back_from_the_backups(filled):
    backups.back_up(filled.db, "automatic")
    filled.db.execute("UPDATE media SET data = ?", (b"rot",))
    assert told(check(filled, repair=True).repaired) == [("media", [PHOTO])]
    assert media.read(filled, PHOTO) == picture()


def test_the_command_exits_1_and_says_what_it_repaired(hardway, home):
    hardway("mistake", "add", "--title", "7 x 8", "--mistake", "54", "--answer", "56")
    with closing(sqlite3.connect(home / "hardway.sqlite3")) as db, db:
        db.execute("UPDATE search_content SET c0 = 'other words'")
    assert "--repair" in hardway("check", code=1).stderr
    printed = hardway("check", "--repair").stdout
    assert "A broken search index: 1" in printed
    assert "Repaired: Index them again." in printed
    assert (hardway.json("check")["ok"], len(hardway.json("list", "56"))) == (True, 1)
