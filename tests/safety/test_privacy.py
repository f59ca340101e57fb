"""Other users of the machine can read neither the data folder nor a copy of the store."""

import json
import os
import subprocess
import sys

import pytest

from hardway.exchange import backup_files
from hardway.storage import Store, backups
from tests.agents.conftest import HOOK

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return path.stat().st_mode & 0o7777


def run_hook(prompt):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "session_id": "s", "cwd": "."}
    subprocess.run(HOOK, input=json.dumps(event).encode(), check=True, capture_output=True)


@pytest.mark.parametrize("first", ["hook", "fault", "install"])
def test_whoever_makes_the_folder_makes_it_private(hardway, home, first):
    if first == "install":
        hardway("agent", "install", "--host", "codex")
    elif first == "hook":
        run_hook("/mistakebook")
    else:
        subprocess.run(HOOK, input=b"not an event", check=True)
    assert {mode(path) for path in [home, *home.rglob("*")] if path.is_dir()} == {0o700}


def test_a_folder_that_is_met_open_is_closed(hardway, home):
    home.mkdir()
    for meet in (
        lambda: run_hook("hello"),
        lambda: hardway("agent", "list"),
        lambda: Store().close(),
    ):
        home.chmod(0o755)
        meet()
        assert mode(home) == 0o700


def test_a_folder_for_everyone_stays_so_and_what_we_put_there_is_private(hardway, home):
    home.mkdir()
    home.chmod(0o1777)
    hardway("book", "add", "Diary")
    assert mode(home) == 0o1777
    assert not any(mode(path) & 0o077 for path in home.iterdir())


def test_every_copy_of_the_store_is_private(hardway, session, tmp_path):
    backup_files.back_up(session, tmp_path / "kept.zip")
    hardway("export", tmp_path / "all.hardway")
    copies = [*tmp_path.iterdir(), backups.back_up(session.db, "by-hand")]
    assert list(map(mode, copies)) == [0o600] * 3
