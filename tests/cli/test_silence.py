"""Commands say what they leave out, and take their arguments and files as they are."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hardway.accounts import audit
from hardway.exchange.records import portable
from hardway.markup import TextFormat


@pytest.fixture
def mixed(hardway):
    """A flashcard with progress, one without, and a lesson."""
    for front in ("one", "two"):
        hardway("card", "add", "--book", "Deck", "--front", front, "--back", "b")
    hardway("answer", "1", "good")
    Path("register.csv").write_text("Project,Lesson\nDepot,Book the crane early\n")
    hardway("import", "register.csv", "--kind", "lesson")


def test_an_export_names_what_its_format_cannot_hold(mixed, hardway, client):
    assert hardway.json("export", "all.csv")["left_out"] == {"progress": 1}
    assert "cannot hold: lessons (1)" in hardway("export", "all.apkg").stdout
    assert hardway.json("export", "deck.apkg", "--book", "Deck")["left_out"] == {}
    assert client.get("/api/v1/export?format=json").headers["Hardway-Left-Out"] == "progress=1"


def test_a_mistake_has_no_history_to_lose_until_it_is_redone(hardway):
    hardway("mistake", "add", "--subject", "M", "--title", "t", "--mistake", "1", "--answer", "2")
    assert hardway.json("export", "all.csv")["left_out"] == {}
    hardway("answer", "1", "good")
    assert hardway.json("export", "all.csv")["left_out"] == {"history": 1}


def test_the_export_form_names_it_before_the_download(mixed, open_page):
    page = open_page()
    page.goto("/import")
    note = page.locator("#export [data-format]:visible")
    assert "flashcards’ progress" in note.inner_text()
    page.select_option("#export [name=format]", "apkg")
    assert "lessons" in note.inner_text()
    assert "progress" not in note.inner_text()


def test_a_list_says_where_it_stops_and_json_gives_all(session, hardway):
    for number in range(60):
        audit.record(session.db, 1, "Export", str(number))
    assert "50 of 60; --limit shows more." in hardway("audit").stdout
    assert len(hardway.json("audit")) == 60
    assert len(hardway.json("audit", "--limit", "3")) == 3


def test_a_ranking_says_that_there_is_more(hardway):
    Path("register.csv").write_text(
        "Project,Lesson\nA,Book the crane early\nA,Inspect each crane\n"
    )
    hardway("import", "register.csv", "--kind", "lesson")
    assert "best 1" in hardway("recall", "crane", "--limit", "1").stderr
    assert not hardway("recall", "crane", "--limit", "2").stderr


def test_a_backup_replaces_only_a_backup(hardway):
    Path("thesis.docx").write_text("three years of work")
    assert "not a backup" in hardway("backup", "thesis.docx", code=1).stderr
    assert Path("thesis.docx").read_text() == "three years of work"
    hardway("backup", "copy")
    hardway("card", "add", "--book", "Deck", "--front", "a", "--back", "b")
    assert hardway.json("backup", "copy")["entries"] == 1


@pytest.mark.parametrize(("command", "code"), [("list --book", 1), ("restore", 1), ("stats", 2)])
def test_an_error_prints_no_control_codes(hardway, command, code):
    said = hardway(*command.split(), "x\x1b]0;title\x07\x9by", code=code).stderr
    assert "title" in said
    assert not {"\x1b", "\x07", "\x9b"} & set(said)


def test_arguments_arrive_as_typed_on_windows(hardway):
    as_on_windows = (
        "import click.core, os, types; from hardway.cli import main; "
        "click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'}); main()"
    )
    add = ["card", "add", "--book", "Deck", "--front", "~/5 N", "--back", "$HOME *"]
    subprocess.run([sys.executable, "-c", as_on_windows, *add], check=True, env=os.environ)
    [card] = hardway.json("list")
    assert (card["front"], card["back"]) == ("~/5 N", "$HOME *")


@pytest.mark.parametrize("sign", [" ", "\t", "`"])
def test_the_longest_field_of_one_sign_is_exported_as_markdown(sign):
    """Were the cost quadratic, this would run for hours."""
    field = f"a{sign * 999_000}b"
    assert portable.prose(field, TextFormat.MARKDOWN, "media") == field
