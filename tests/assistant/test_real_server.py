"""Each text feature against a real llama.cpp server. To run it, see docs/architecture.md.

A tiny model will do, since this checks the protocol and not the answers.
"""

import os

import pytest

from hardway.assistant import settings, trial
from hardway.base.errors import HardwayError
from hardway.grading import ErrorType
from hardway.lessons import capture, model_drafts
from hardway.lessons.lesson import Lesson
from hardway.lessons.milestones import live_synthesis, synthesis
from hardway.lessons.milestones.synthesis import Claim
from hardway.study.mistakes import saved
from hardway.study.tutor import explanations, form_drafts, notes, similar
from tests.assistant.steps import send
from tests.milestones.register import PASSAGE, add_lesson, add_milestone
from tests.support.samples import add_source

SERVER = {name: os.environ.get(f"HARDWAY_TEST_MODEL_{name.upper()}") for name in ("url", "key")}


@pytest.fixture(autouse=True)
def real_model(local):
    settings.change(local, name="test", timeout=600, **SERVER)


def test_the_connection(local):
    assert send(trial.request(local))["host"] in SERVER["url"]


def test_an_explanation(local, log):
    draft = send(explanations.request(local, log(local), "x = 5 + 3 = 8"))
    notes.keep_explanation(local, 1, draft["model"], draft["working"], draft["explanation"])
    assert notes.of_mistake(local, 1)[0].explanation.count("\n\n") >= 2


def test_a_type_and_tags(local, log):
    draft = send(form_drafts.sorting(local, saved.get(local, log(local))))
    assert form_drafts.accept(local, 1, draft["model"], draft["values"]).type in ErrorType


def test_similar_questions(local, log):
    draft = send(similar.request(local, log(local), count=1))
    assert len(notes.keep_questions(local, 1, draft["model"], draft["questions"])) == 1


def test_lessons_from_a_source(local):
    add_source(local, "Station", "Review", PASSAGE)
    draft = send(model_drafts.requests(local, 1)[0])
    assert draft["lessons"]
    for each in draft["lessons"]:
        lesson = Lesson.written(text=each["text"], citations=[each["citation"]])
        assert each["quote"] in capture.capture(local, lesson).citations[0].text


def test_a_synthesis(local):
    add_lesson(local)
    add_milestone(local)
    draft = send(live_synthesis.request(local, 1))
    claims = [Claim(each["text"], each["lesson"], each["passage"]) for each in draft["claims"]]
    recorded = synthesis.record(local, 1, "test", claims, model_written=True, seen=draft["seen"])
    assert {claim.lesson for claim in recorded.claims} == {"L01"}


def test_the_servers_own_refusals_are_understood(local, log):
    """It needs a server with a key, no vision and a context under 50,000 tokens."""
    settings.change(local, context=1_000_000)
    with pytest.raises(HardwayError, match="can read at once"):
        send(explanations.request(local, log(local), "1 + " * 30_000))
    settings.change(local, vision=True)
    with pytest.raises(HardwayError, match="cannot see photos"):
        send(trial.request(local))
    settings.change(local, key="wrong")
    with pytest.raises(HardwayError, match="did not accept the key"):
        send(trial.request(local))
