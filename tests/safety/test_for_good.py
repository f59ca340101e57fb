"""Once the trash is emptied, no byte of what was in it is in the store or in a later copy."""

import zipfile

import pytest

from hardway.accounts import audit, audit_log, members
from hardway.accounts.access import Role
from hardway.app.upkeep.checks import check
from hardway.app.upkeep.purge import empty_trash
from hardway.app.upkeep.undo import undo
from hardway.base.errors import ConflictError
from hardway.collection import cards, media, note_types, trash
from hardway.collection.note_types import NoteType, Template
from hardway.collection.photos import album
from hardway.collection.photos.edit import Edit
from hardway.exchange import backup_files
from hardway.lessons.milestones import store as milestones
from hardway.lessons.milestones import synthesis
from hardway.lessons.sources import catalog as sources
from hardway.plan.daily import plan, records
from hardway.plan.daily.task import Task, TaskKind
from hardway.storage import backups, migrate
from hardway.storage.sqlite import SqliteDatabase
from hardway.study.flashcards import capture as flashcards
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.mistakes import capture as mistakes
from tests.milestones.register import act, add_lesson, add_milestone
from tests.support.samples import add_card, add_source, grade, log, picture

WORD = "zqxjkv"  # the index keeps it as it is


@pytest.fixture
def holders(home, tmp_path):
    """Where some bytes are found: in a new archive or backup, a table, or the database's files."""

    def holders(session, wanted=WORD):
        db = session.db
        backup_files.back_up(session, archive := tmp_path / "later.hardway")
        with zipfile.ZipFile(archive) as zipped:
            places = {name: name.encode() + zipped.read(name) for name in zipped.namelist()}
        for path in [backups.back_up(db, "by-hand"), *home.glob("hardway.sqlite3*")]:
            places[path.name] = path.read_bytes()
        for table in ("operations", "changes", "feed", "replies", "search", "labels"):
            places[table] = repr(list(db.tuples(f"SELECT * FROM {table}"))).encode()
        return [name for name, held in places.items() if wanted.encode() in held.lower()]

    return holders


@pytest.fixture
def session(session):
    """As most builds of SQLite do, and Debian's does not, it leaves deleted bytes in the file."""
    if isinstance(session.db, SqliteDatabase):
        session.db.all("PRAGMA secure_delete = OFF")
    return session


def test_a_mistake_goes_with_its_photos_their_text_and_its_topic(session, holders):
    kept, waiting = (media.add(session, picture(colour=each)) for each in ("red", "blue"))
    original = media.add(session, picture())
    album.develop(session, Edit.of({"original": original, "crop": [0, 0, 0.5, 0.5]}))
    session.db.execute("INSERT INTO photo_texts VALUES (?, ?)", (original, WORD))
    log(session, "stays", photos=[kept])
    saved = log(session, f"{WORD} at first", chapter=f"On {WORD}", photos=[original, kept])
    mistakes.edit(session, saved.id, title=f"then {WORD}")
    grade(session, cards.card_id(saved.id), "again", typed=WORD)
    records.assign(session, session.today, [Task("drill", TaskKind.DRILL, f"On {WORD}", "", 60)])
    trash.delete(session, [saved.id])
    assert holders(session)
    empty_trash(session)
    assert holders(session) == holders(session, original) == []
    assert set(session.db.column("SELECT name FROM media")) == {kept, waiting}
    assert "stays" in [line.about for line in audit_log.read(session)]
    assert check(session).problems == []


def test_a_deck_goes_with_its_name_and_its_card_type(session, holders):
    own = NoteType(WORD, ("Front",), (Template("Card", "{{Front}}", WORD),))
    note_types.keep(session, own)
    flashcards.add(session, f"Spanish::{WORD}", Flashcard.written({"Front": "uno"}, own))
    add_card(session, deck=f"{WORD} too")
    plan.on(session)
    for book_id in session.db.column("SELECT id FROM books WHERE name LIKE ?", (f"{WORD}%",)):
        trash.delete_book(session, book_id)
    empty_trash(session)
    assert holders(session) == []
    assert check(session).problems == []


def test_a_lesson_a_milestone_and_a_source_go_with_what_was_written_of_them(session, holders):
    add_lesson(session, text=f"{WORD} tilts.")
    add_milestone(session)
    act(session, reason=WORD)
    synthesis.record(session, 1, "Sponsor", [synthesis.Claim(f"Mind {WORD}.", "L01", "1:1")])
    milestones.remove(session, add_milestone(session, title=WORD).id)
    sources.remove(session, add_source(session, "Station", WORD, f"All about {WORD}.").id)
    trash.delete(session, session.db.column("SELECT id FROM entries"))
    empty_trash(session)
    assert holders(session) == []


def test_lines_that_name_no_row_are_known_by_their_words(session, holders):
    """As format 1 wrote them, and as a restore carries them over."""
    entry_id = cards.entry_of(add_card(session, front=f"**{WORD}**\nand more"))
    for about in (f"**{WORD}** and more", f"{WORD} and more (Ana)", "another card"):
        audit.record(session.db, 1, "Add a card", about)
    trash.delete(session, [entry_id])
    empty_trash(session)
    assert holders(session) == []
    assert "another card" in [line.about for line in audit_log.read(session)]


def test_the_upgrade_erases_the_names_that_format_1_left_behind(session, database):
    kept = 'say "hi"\n\\alpha'
    add_card(session, front=kept)
    said = [
        ("Add a card", " ".join(kept.split()), 1),
        ("Add a card", WORD, 1),
        ("Add a book", "Spanish", 1),
        ("Add a book", f"Spanish::{WORD}", 1),
        ("Add a source", WORD, 1),
        ("Import a file", f"{WORD}.csv", 2),
        ("Empty the trash", "", 1),
    ]
    db, at = session.db, session.db.value("SELECT revised_at FROM entries")
    db.execute("DELETE FROM audit")
    db.many(
        "INSERT INTO audit (at, action, about, book_id, book) VALUES (?, ?, ?, ?, ?)",
        [(at + 5, *line, "Spanish" if line[2] == 1 else WORD) for line in said],
    )
    with db.transaction():
        db.run_schema((migrate.migrations()[1] / "65_purged_names.sql").read_text("utf-8"))
    left = db.column("SELECT about FROM audit ORDER BY id")
    assert left == [said[0][1], "", "Spanish", "", "", "", ""]
    assert set(db.column("SELECT book FROM audit")) == {"Spanish", None}


def test_another_members_journal_and_replies_lose_it_and_keep_the_rest(database, team, holders):
    owner, ana = team.session(team.operator), team.add("Ana")
    add_card(owner)
    members.grant(owner, 1, ana, Role.EDITOR)
    client = team.client(ana)

    def add(front):
        card = {"deck": "Spanish (Olive)", "fields": {"Front": front, "Back": "b"}}
        return client.post("/api/v1/cards", json=card, headers={"Idempotency-Key": front[:1]})

    kept, going = add("adios").json(), add(WORD).json()["id"]
    flashcards.edit(team.session(ana), going, fields={"Front": f"{WORD}!", "Back": "b"})
    trash.delete(owner, [going])
    emptied = team.client(team.operator).delete("/api/v1/trash", headers={"Idempotency-Key": "k"})
    assert emptied.json() == {"removed": 1, "entries": 1, "cards": 0}
    assert holders(owner) == []
    assert (add("adios").json(), add(WORD).json()) == (kept, {})
    with pytest.raises(ConflictError):
        undo(team.session(ana))
