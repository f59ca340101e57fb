"""The real engine, on images drawn here."""

import os
import socket
import time
from pathlib import Path
from threading import Event

import pytest
from PIL import Image, ImageDraw, ImageFont

from hardway.accounts import local_session
from hardway.app.upkeep.checks import check
from hardway.app.upkeep.undo import undo
from hardway.base.errors import HardwayError
from hardway.collection import index, media, search
from hardway.collection.photos import album, cleanup, recognition
from hardway.collection.photos.edit import Edit
from hardway.collection.photos.recognition import Piece
from hardway.collection.search import Selection
from tests.photos.pages import QUESTIONS, saved, worksheet
from tests.support.samples import log, picture


def typeset(line, font=None):
    page = Image.new("RGB", (700, 120), "white")
    ImageDraw.Draw(page).text((30, 30), line, "black", font or ImageFont.load_default(40))
    return saved(page)


def found(session, words):
    return search.ids(session, Selection(words=words))


def test_a_marked_question_is_read_once_it_is_clean(ocr):
    edit = Edit("page.jpg", crop=(0, 0.5, 1, 0.9), drop_red=True)
    clean = cleanup.develop(worksheet("red", "yellow").jpeg(), edit)
    assert recognition.read(clean).splitlines() == QUESTIONS[1]


def test_chinese_is_read_and_found(ocr, session):
    try:
        font = ImageFont.truetype("NotoSansCJK-Regular.ttc", 40)
    except OSError:
        pytest.skip("no Chinese font: install fonts-noto-cjk")
    photo = media.add(session, typeset("解一元二次方程并检验", font))
    assert album.text_of(session, photo) == "解一元二次方程并检验"
    entry = log(session, "", photos=[photo])
    assert found(session, "方程") == [entry.id]


def test_it_starts_without_the_network_and_without_telemetry(ocr, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    monkeypatch.delattr(socket, "getaddrinfo")
    recognition._engine.cache_clear()
    assert recognition.read(typeset("Factorise fully")) == "Factorise fully"
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.parametrize("size", [(400, 300), (1, 1), (2000, 9)])
def test_a_blank_has_no_text(ocr, size):
    assert recognition.read(picture(size=size)) == ""


def test_pieces_side_by_side_make_one_line():
    pieces = [Piece("B. 4", 200, 48, 70), Piece("A. 3", 10, 52, 74), Piece("Which?", 10, 10, 32)]
    assert recognition.in_lines(pieces) == "Which?\nA. 3 B. 4"


def test_the_text_outlasts_the_index_and_leaves_undo_alone(ocr, session):
    photo = media.add(session, typeset("Find the hypotenuse"))
    entry = log(session, "", photos=[photo])
    assert (found(session, "hypotenuse"), list(album.unread(session))) == ([], [photo])
    album.text_of(session, photo)
    assert (check(session).problems, list(album.unread(session))) == ([], [])
    session.db.execute("DELETE FROM search")
    index.refresh(session.db, [entry.id])
    assert found(session, "hypotenuse") == [entry.id]
    assert undo(session).undone == "Log a mistake"


def test_others_can_write_while_a_photo_is_read(monkeypatch):
    def read_while_someone_writes(data):
        with local_session() as other:
            return log(other, "meanwhile").title

    monkeypatch.setattr(recognition, "read", read_while_someone_writes)
    with local_session() as session:
        assert album.text_of(session, media.add(session, picture())) == "meanwhile"


def test_older_photos_are_read_by_one_command(ocr, hardway):
    with local_session() as session:
        drawing = media.add(session, b"<svg></svg>")
        log(session, "", photos=[media.add(session, typeset("Find the hypotenuse")), drawing])
    report = hardway.json("photo", "index")
    assert (report["read"], [each["name"] for each in report["skipped"]]) == (1, [drawing])
    [before] = hardway.json("list", "hypotenuse")
    hardway("photo", "read", 1, "--accept")
    after = hardway.json("show", 1)
    assert (before["title"], after["title"]) == ("", "Find the hypotenuse")
    assert (after["photos"], after["originals"]) == ([drawing], before["photos"][:1])


def test_a_photo_logged_through_the_api_is_read_after_the_reply(client, monkeypatch):
    replied = Event()
    monkeypatch.setattr(recognition, "is_installed", lambda: True)
    monkeypatch.setattr(recognition, "read", lambda data: "hypotenuse" * replied.wait(30))
    photo = client.post("/api/v1/media", files={"file": picture()}).json()["name"]
    written = {"mistake": "7", "answer": "5", "photos": [photo]}
    assert client.post("/api/v1/mistakes", json=written).status_code == 201
    replied.set()
    deadline = time.monotonic() + 30
    while not client.get("/api/v1/mistakes?words=hypotenuse").json():
        assert time.monotonic() < deadline


def test_without_the_extra_it_says_what_to_install(session, monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda name: None)
    photo = media.add(session, picture())
    album.make_searchable(session, [photo])
    with pytest.raises(HardwayError, match=r"install hardway\[ocr\]"):
        album.text_of(session, photo)


def test_a_missing_model_is_reported_and_not_fetched():
    with pytest.raises(HardwayError, match="cannot start"):
        recognition._model(Path(), "det")
