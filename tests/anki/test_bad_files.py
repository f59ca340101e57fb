import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from hardway.base.errors import HardwayError
from hardway.base.limits import MEGABYTE
from hardway.study.stats import stats
from tests.anki.oracle import bring, card_id, counts, faces, picture

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def zipped(members, name="deck.apkg"):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in members.items():
            archive.writestr(member, data)
    return Path(name)


def altered(anki, script):
    """The collection in the oldest schema, after some SQL."""
    with zipfile.ZipFile(anki.export("legacy.apkg")) as archive:
        Path("old.anki2").write_bytes(archive.read("collection.anki21"))
    with closing(sqlite3.connect("old.anki2")) as db:
        db.executescript(script)
    return Path("old.anki2").read_bytes()


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"essay.txt": "words"}, "not an Anki package"),
        ({"collection.anki2": "words"}, "damaged or cut short"),
        ({"collection.anki21b": "words"}, "damaged or cut short"),
        ({"collection.anki2": b"SQLite format 3\0" + b"x" * 5000}, "damaged or cut short"),
        ({"meta": b"\x08\x04", "collection.anki22": ""}, "from a newer Anki"),
    ],
)
def test_a_mislabelled_package_gets_a_sentence(session, members, said):
    with pytest.raises(HardwayError, match=said):
        bring(session, zipped(members))


def test_a_package_cut_anywhere_gets_a_sentence(session, anki):
    anki.add("q", "a")
    whole = anki.export().read_bytes()
    for length in range(0, len(whole), len(whole) // 9):
        Path("cut.apkg").write_bytes(whole[:length])
        with pytest.raises(HardwayError, match=r"cut short|not an Anki package"):
            bring(session, Path("cut.apkg"))


def test_an_encrypted_package_gets_a_sentence(session):
    path = zipped({"collection.anki2": "secret"})
    data = bytearray(path.read_bytes())
    data[data.index(b"PK\x01\x02") + 8] |= 1
    path.write_bytes(data)
    with pytest.raises(HardwayError, match="protected by a password"):
        bring(session, path)


def test_a_bomb_is_refused_before_it_fills_the_disk(session):
    bomb = zstandard.compress(b"SQLite format 3\0" + bytes(80 * MEGABYTE))
    with pytest.raises(HardwayError, match="unpacks to more than 64 MB"):
        bring(session, zipped({"collection.anki21b": bomb}))


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (
            """DROP TABLE revlog; CREATE VIEW revlog AS
               WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n""",
            "not an Anki package",
        ),
        ("UPDATE col SET models = '[1]'", "damaged"),
        ("UPDATE col SET ver = 99", "newer Anki"),
        ("DELETE FROM col", "damaged"),
    ],
)
def test_a_collection_that_anki_did_not_write_is_refused(session, anki, script, said):
    anki.add("q", "a")
    with pytest.raises(HardwayError, match=said):
        bring(session, zipped({"collection.anki2": altered(anki, script)}))
    assert stats(session).entries == 0


def test_bad_rows_are_reported_and_the_rest_come_in(session, anki):
    notes = [anki.learned(anki.card(str(n), "a"), due_in=1).note() for n in range(5)]
    script = f"""
        UPDATE notes SET guid = 'same';
        UPDATE notes SET mid = 5 WHERE id = {notes[0].id};
        UPDATE notes SET flds = printf('%.*c', 1000001, 'x') WHERE id = {notes[1].id};
        UPDATE notes SET flds = x'ff00fe', mod = 9e18 WHERE id = {notes[2].id};
        UPDATE cards SET due = 9e18, ivl = -5, factor = 'x', mod = -9e18, data = '{{"s":NaN}}', did = 77;
        UPDATE revlog SET ease = 9 WHERE cid = {notes[3].cards()[0].id};"""
    package = zipped({"collection.anki2": altered(anki, script)})
    report = bring(session, package)
    assert counts(report) == (3, 0, 0)
    assert [each["row"] for each in report["skipped"]] == [f"nid:{note.id}" for note in notes[:2]]
    assert "Reviews left out for an impossible time or grade: 1." in report["notes"]
    assert counts(bring(session, package)) == (0, 0, 3)


def test_a_name_in_the_package_is_never_a_path(session, anki, tmp_path):
    outside = tmp_path / "written.png"
    card = anki.card("q", "a")
    collection = altered(anki, f"UPDATE notes SET flds = '<img src=\"{outside}\">'")
    index = json.dumps({"0": str(outside)})
    members = {"collection.anki2": collection, "media": index, "0": picture(), "../up.png": "x"}
    bring(session, zipped(members))
    assert "/media/" in faces(session, card).front
    assert not outside.exists()
    assert not Path("../up.png").exists()


def test_the_first_schedulers_three_buttons_become_four(session, anki):
    card = anki.learned(anki.card("q", "a"), due_in=1)
    script = "UPDATE col SET conf = '{}'; UPDATE revlog SET ease = 2"
    bring(session, zipped({"collection.anki2": altered(anki, script)}, "renamed.zip"))
    sql = "SELECT grade FROM events WHERE kind = 'answer' AND card_id = ?"
    assert session.db.column(sql, (card_id(session, card),)) == [3]
