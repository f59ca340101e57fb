"""A synthesis is cited, and is withheld when what it rests on changes."""

from datetime import date

import pytest

from hardway.app.upkeep.undo import undo
from hardway.base.errors import HardwayError
from hardway.lessons import capture
from hardway.lessons.lesson import Status
from hardway.lessons.milestones import queue, store, synthesis
from hardway.lessons.milestones.synthesis import Claim
from hardway.study import settings
from tests.milestones.register import (
    PASSAGE,
    act,
    add_lesson,
    add_milestone,
    review,
    rewrite_source,
)

CLAIM = Claim("Walk every ramp.", "L01", "1:1")


@pytest.fixture(autouse=True)
def one_lesson_in_and_one_out(session):
    add_lesson(session)
    add_lesson(session, stage="design")
    add_milestone(session)


def shown(session):
    return synthesis.latest(review(session))


def test_time_actions_and_a_renamed_project_do_not_withhold_it(on_day):
    synthesis.record(on_day(), 1, "Sponsor", [CLAIM])
    recorded = shown(on_day())
    act(on_day(1))
    capture.revise(on_day(1), "L02", text="Outside the queue.")
    settings.change(on_day(1), 1, name="Renamed")
    assert shown(on_day(400)) == recorded
    assert recorded.claims == [Claim(CLAIM.text, "L01", "1v1:1")]


def test_each_part_of_the_fingerprint_withholds_it_with_the_reason(session):
    synthesis.record(session, 1, "Sponsor", [CLAIM])
    for reason, change in {
        "Revised: L01.": lambda: capture.revise(session, "L01", text="Ramps slip."),
        "Joined the queue: L02.": lambda: queue.pin(session, 1, "L02"),
        "Left the queue: L01.": lambda: capture.set_status(
            session, "L01", Status.RETIRED, built_into="The checklist"
        ),
        "Source 1 has changed.": lambda: rewrite_source(session, 1, PASSAGE, "And more."),
        "The milestone’s title changed.": lambda: store.edit(session, 1, title="Another"),
        "The reporting date changed.": lambda: store.edit(
            session, 1, reporting_day=date(2027, 3, 2)
        ),
    }.items():
        change()
        withheld = shown(session)
        assert (withheld.status, withheld.claims) == ("withheld", [])
        assert [each.what for each in withheld.reasons] == [reason]
        undo(session)
        assert shown(session).status == "recorded"


def test_one_claim_without_a_sound_citation_refuses_it_all(session):
    for claim, cause in {
        Claim("Uncited.", "", ""): "Claim 2 must cite a lesson and its passage",
        Claim("No passage.", "L01", ""): "Claim 2 must cite",
        Claim("Not queued.", "L02", "2:1"): "not in this milestone’s queue",
        Claim("Another’s passage.", "L01", "2:1"): "not one that L01 rests on",
        Claim("Another version.", "L01", "1v2:1"): "not one that L01 rests on",
        Claim(" ", "L01", "1:1"): "Claim 2 is empty",
    }.items():
        with pytest.raises(HardwayError, match=cause):
            synthesis.record(session, 1, "Sponsor", [CLAIM, claim])
    rewrite_source(session, 1, "Nothing happened.")
    with pytest.raises(HardwayError, match="not one that L01 rests on"):
        synthesis.record(session, 1, "Sponsor", [CLAIM])
    assert synthesis.latest(review(session)) is None
