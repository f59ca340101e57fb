"""Every way in reads any encoding, and names one that is not UTF-8."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from hardway.accounts import local_session, logins
from tests.support.importing import bring, stored

WORDS = {"żółw": "turtle", "książka": "book", "łyżka": "spoon", "miłość": "love"}


def lines(pattern):
    return "".join(pattern.format(*pair) for pair in WORDS.items())


def piped(data, *args):
    command = [sys.executable, "-m", "hardway", *args]
    done = subprocess.run(command, input=data, capture_output=True, check=True, timeout=60)
    return done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize(("name", "pattern"), [("pl.csv", "{},{}\n"), ("pl.md", "{}::{}\n")])
def test_the_report_names_the_encoding(session, name, pattern):
    Path(name).write_bytes(lines(pattern).encode("cp1250"))
    (note,) = bring(session, name).notes
    assert "Windows-1250" in note
    assert [entry["front"] for entry in stored(session)] == list(WORDS)
    assert not bring(session, name, lines(pattern)).notes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_password_file_may_have_a_byte_order_mark(encoding):
    piped("żółw na łące 42\r\n".encode(encoding), "user", "add", "Olive", "--password")
    with local_session() as session:
        assert logins.log_in(session.db, "Olive", "żółw na łące 42", "127.0.0.1", "")


def test_piped_notes_and_replies():
    notes = lines("{}: {}\n").encode("cp1250")
    printed, told = piped(notes, "card", "paste", "--book", "Polish", "--json")
    assert [card["front"] for card in json.loads(printed)["cards"]] == list(WORDS)
    assert "Windows-1250" in told
    assert "1 answer" in piped("\r\n3\r\nq\r\n".encode("utf-16"), "study")[0]
    assert "Removed 0" in piped("y\r\n".encode("utf-16"), "trash", "empty")[0]
