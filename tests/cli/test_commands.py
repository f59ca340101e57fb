import subprocess
import sys

import platformdirs
import pytest

from hardway import __version__
from hardway.base.folders import data_folder
from tests.support.samples import picture

ADD = ("mistake", "add", "--subject", "Maths", "--chapter", "Signs", "--title", "-2-3")
ANSWERS = ("--mistake", "5", "--answer", "-5")


def test_a_mistake_goes_from_logged_to_mastered(hardway, monkeypatch):
    logged = hardway.json(*ADD, *ANSWERS, "--tags", "signs，integers", "--type", "运算型")
    assert (
        logged.items()
        >= {
            "kind": "mistake",
            "title": "-2-3",
            "mistake": "5",
            "answer": "-5",
            "type": "arithmetic",
            "tags": ["signs", "integers"],
            "importance": "mid",
            "frequently_missed": False,
            "due": "2027-03-02",
            "mastered": False,
        }.items()
    )
    assert hardway.json("due") == []
    day = logged["due"]
    for _ in range(5):
        monkeypatch.setenv("HARDWAY_NOW", day)
        [card] = hardway.json("due")
        answered = hardway.json("answer", card["id"], "correct")
        day = answered["due"]
    assert (card["entry"], day, answered["mastered"]) == (logged["id"], None, True)
    totals = {"entries": 1, "cards": 1, "reviews": 5, "media": 0, "due": 0, "streak": 5}
    assert hardway.json("stats").items() >= totals.items()


def test_show_edit_delete_and_undo(hardway, tmp_path):
    (tmp_path / "page.png").write_bytes(picture())
    entry = hardway.json(*ADD, "--mistake", "plus five", "--answer", "minus five")["id"]
    edited = hardway.json("edit", entry, "--takeaway", "go left", "--photo", tmp_path / "page.png")
    assert (edited["takeaway"], len(edited["photos"])) == ("go left", 1)
    for flags in ((), ("--json",)):
        hidden = hardway("show", entry, "--hide-answer", *flags).stdout
        assert "-2-3" in hidden
        assert not any(text in hidden for text in ("five", "go left"))
    hardway("rm", entry)
    assert (hardway.json("list"), len(hardway.json("trash", "list"))) == ([], 1)
    hardway("undo")
    assert hardway.json("list", "minus", "--book", "maths") == [edited]


def test_users_text_cannot_drive_the_terminal(hardway):
    hardway(*ADD[:-1], "[bold]x[/bold] \x1b]0;title\x07", *ANSWERS)
    for printed in (hardway("list").stdout, hardway("show", 1).stdout):
        assert "[bold]x[/bold]" in printed
        assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("show", "99999999999999999999"), "No entry has the id"),
        (("answer", "7", "good"), "No card has the id 7"),
        (("list", "--book", "Latin"), "No book is named Latin"),
        ((*ADD, "--mistake", "5"), "needs the correct solution"),
        ((*ADD, *ANSWERS, "--photo", "gone.png"), "gone.png"),
        (("serve", "--host", "0.0.0.0"), "use 127.0.0.1"),
    ],
)
def test_an_error_is_one_sentence_and_exit_1(hardway, arguments, cause):
    done = hardway(*arguments, code=1)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert cause in done.stderr


def test_wrong_usage_exits_2(hardway):
    assert "again" in hardway("answer", "1", "perhaps", code=2).stderr


def test_version_and_completion(hardway, monkeypatch):
    assert hardway("--version").stdout == f"hardway {__version__}\n"
    assert "_HARDWAY_COMPLETE=bash_complete" in hardway("completion", "bash").stdout
    monkeypatch.setenv("_HARDWAY_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "hardway mist")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert hardway().stdout.split() == ["plain,mistake"]


def test_an_everyday_command_imports_nothing_heavy():
    traced = [sys.executable, "-X", "importtime", "-m", "hardway", *ADD, *ANSWERS]
    log = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {
        "fastapi",
        "jinja2",
        "rich",
        "psycopg",
        "PIL",
        "openpyxl",
        "babel",
        "mcp",
    }


def test_the_default_data_folder_is_the_platforms(monkeypatch):
    monkeypatch.delenv("HARDWAY_HOME")
    assert data_folder() == platformdirs.user_data_dir("hardway", appauthor=False)
