import os

import pytest

from hardway.accounts import local_session
from hardway.study.mistakes import capture
from hardway.study.mistakes.mistake import Mistake
from tests.assistant.stub import KEY, running

# It is opt-in, so without a server it is not a test that was skipped.
collect_ignore = [] if os.environ.get("HARDWAY_TEST_MODEL_URL") else ["test_real_server.py"]


@pytest.fixture
def stub():
    with running() as stub:
        yield stub


@pytest.fixture
def model(stub, monkeypatch):
    """The stub, set up as the model."""
    monkeypatch.setenv("HARDWAY_MODEL_URL", stub.url)
    monkeypatch.setenv("HARDWAY_MODEL_NAME", "tiny")
    monkeypatch.setenv("HARDWAY_MODEL_KEY", KEY)
    return stub


@pytest.fixture
def local():
    """A session on the default database, for tests that do not depend on which it is."""
    with local_session() as session:
        yield session


@pytest.fixture
def log():
    def log(session, **values):
        written = {
            "subject": "Maths",
            "title": "Solve x + 3 = 5",
            "mistake": "x = 8",
            "answer": "2",
        }
        return capture.log(session, Mistake.written(**written | values)).id

    return log
