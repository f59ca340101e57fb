"""An original stays with its mistake, wherever that goes."""

from pathlib import Path

import pytest

from hardway.accounts import local_session
from hardway.app.reuse import views
from hardway.app.upkeep.checks import check
from hardway.app.upkeep.purge import empty_trash
from hardway.collection import media, trash
from hardway.collection.photos import album
from hardway.collection.photos.edit import Edit
from hardway.exchange import imports
from hardway.study.mistakes import capture, photos
from hardway.study.mistakes.mistake import Mistake
from tests.photos.pages import count, opened, reddish, worksheet
from tests.support.samples import log, picture

STEPS = {"turn": 90, "crop": [0, 0, 1, 0.5], "strokes": [{"width": 0.1, "points": [[0.2, 0.3]]}]}


def log_cropped(session):
    """With a second photo, whose text has been accepted."""
    original, kept = (media.add(session, picture(colour=each)) for each in ("white", "grey"))
    edit = Edit.of(STEPS | {"original": original})
    clean = album.develop(session, edit).name
    return log(session, photos=[clean], kept_photos=[kept], photo_edits={clean: edit.recipe()})


def test_emptying_the_trash_spares_originals(on_day):
    stored = log_cropped(on_day(0))
    media.add(on_day(0), picture(colour="black"))
    trash.delete(on_day(30), [log(on_day(30), "another").id])
    empty_trash(on_day(30))
    assert set(on_day(30).db.column("SELECT name FROM media")) == {
        *stored.photos,
        *stored.originals,
    }


def test_check_misses_a_lost_original(session):
    original, _ = log_cropped(session).originals
    session.db.execute("DELETE FROM media WHERE name = ?", (original,))
    assert original in str(check(session).problems)


def test_the_recipe_lasts_as_long_as_its_photo(session):
    stored = log_cropped(session)
    assert capture.edit(session, stored.id, answer="2").originals == stored.originals
    assert "originals" not in vars(views.get(session, stored.id, hide_answer=True))
    assert capture.edit(session, stored.id, photos=[]).photo_edits == {}


@pytest.mark.parametrize("name", ["all.json", "all.csv", "all.xlsx", "all.hardway"])
def test_an_export_brings_the_original_and_the_recipe(hardway, name, monkeypatch, tmp_path):
    with local_session() as session:
        before = Mistake.load(session, log_cropped(session).id)
    hardway("export", name)
    monkeypatch.setenv("HARDWAY_HOME", str(tmp_path))
    with local_session() as session:
        imports.run(session, Path(name))
        assert Mistake.load(session, 1) == before
        reopened = photos.retouch(session, 1, 1, {}, reset=True)
        assert media.read(session, reopened.photos[0]) == picture()
        assert check(session).problems == []


def test_cleaning_from_the_command_line(hardway):
    Path("page.jpg").write_bytes(worksheet(size=(400, 300)).jpeg())
    written = ["--mistake", "720", "--answer", "80", "--photo", "page.jpg"]
    added = hardway.json("mistake", "add", *written, "--crop", "0,0,100,50", "--drop-red")
    edited = hardway.json("photo", "edit", 1, "--keep-red", "--straighten", "1")
    [recipe] = edited["photo_edits"].values()
    assert Edit.of(recipe) == Edit(added["originals"][0], crop=(0, 0, 1, 0.5), tilt=1)
    hardway("undo")
    hardway("photo", "save", 1, "clean")
    clean = opened(Path("clean.jpg").read_bytes())
    assert (clean.size, count(reddish(clean))) == ((400, 150), 0)
    assert "no photo 2" in hardway("photo", "edit", 1, "--reset", "--number", 2, code=1).stderr
    assert "four percentages" in hardway("photo", "edit", 1, "--crop", "1,2", code=2).stderr
