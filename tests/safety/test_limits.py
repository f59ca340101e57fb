"""Limits are lowered where a real file of that size would take minutes to make."""

import struct
import zlib
from pathlib import Path

import pytest

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_FIELD_CHARS, MAX_FILE_BYTES, MAX_NESTING, MAX_TABLE_BYTES
from hardway.study.stats import stats
from tests.anki.oracle import Anki, bring, picture

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def claiming(width, height):
    """A small PNG whose header gives this size."""
    png = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("deck.apkg", MAX_FILE_BYTES),
        ("deck.csv", MAX_TABLE_BYTES),
        ("deck.json", MAX_TABLE_BYTES // 4),
    ],
)
def test_a_file_past_its_limit_is_refused(session, name, limit):
    with written(name, "Front,Back\n").open("r+b") as file:
        file.truncate(limit + 1)  # sparse, so it takes no room
    with pytest.raises(HardwayError, match=f"limit of {limit >> 20} MB"):
        bring(session, Path(name))


def test_the_notes_of_a_folder_share_one_limit(session, monkeypatch):
    monkeypatch.setattr("hardway.exchange.markdown_decks.importer.MAX_TEXT_BYTES", 15)
    Path("notes").mkdir()
    written("notes/a.md", "Q: a\nA: b\n")
    assert bring(session, Path("notes"), dry_run=True)["added"] == 1
    written("notes/b.md", "Q: c\nA: d\n")
    with pytest.raises(HardwayError, match="larger than the limit"):
        bring(session, Path("notes"))


def test_a_table_with_too_many_rows_leaves_none_behind(session, monkeypatch):
    monkeypatch.setattr("hardway.exchange.tables.table.MAX_ROWS", 1200)
    rows = ["Front,Back", *(f"q{n},a" for n in range(1201))]
    with pytest.raises(HardwayError, match="1,200 rows"):
        bring(session, written("deck.csv", "\n".join(rows)))
    assert stats(session).entries == 0


def test_a_collection_with_too_many_rows_is_refused(session, monkeypatch, tmp_path):
    monkeypatch.setattr("hardway.exchange.anki.collection.MAX_ROWS", 2)
    anki = Anki(tmp_path / "anki")
    anki.add("{{c1::a}} {{c2::b}} {{c3::c}}", kind="Cloze")
    path = anki.export("legacy.apkg")
    anki.col.close()
    with pytest.raises(HardwayError, match="limit of 2 cards"):
        bring(session, path)


@pytest.mark.parametrize(
    ("size", "padding", "kept"),
    [((10_000, 8_000), 0, 1), ((10_000, 8_001), 0, 0), ((60_000, 60_000), 0, 0), ((8, 8), 999, 0)],
)
def test_an_image_past_a_limit_is_named_and_its_card_stays(
    session, monkeypatch, size, padding, kept
):
    monkeypatch.setattr("hardway.collection.media.MAX_MEDIA_BYTES", 999)
    Path("big.png").write_bytes(claiming(*size) + bytes(padding))
    report = bring(session, written("deck.md", "Q: What? ![](big.png)\nA: This"))
    assert (report["added"], stats(session).media) == (1, kept)
    assert ("big.png" in str(report["notes"])) == (not kept)


@pytest.mark.parametrize(
    "note",
    [
        pytest.param(f"#flashcards\nlong::{'x' * (MAX_FIELD_CHARS + 1)}", id="field"),
        pytest.param(f"#flashcards{'/deck' * (MAX_NESTING + 1)}\ndeep::a", id="nesting"),
    ],
)
def test_a_card_past_a_limit_is_skipped_and_the_rest_come_in(session, note):
    report = bring(session, written("deck.md", f"#flashcards\nq::a\n\n{note}"))
    assert (report["added"], len(report["skipped"])) == (1, 1)
