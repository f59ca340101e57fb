"""A preview says what the import will do, and holds up no one."""

from pathlib import Path

import pytest

from hardway.accounts import Session
from hardway.collection.search import Selection
from hardway.exchange import exports, imports
from hardway.exchange.job import Options
from hardway.storage import Store
from tests.support.importing import bring, counts, stored
from tests.support.samples import add_card, grade, log

FILES = {
    "words.csv": "Front,Back\nowl,hibou\n{},recevoir\n",
    "words.md": "owl::hibou\n{}::recevoir <!--SR:!2027-03-11,10,230-->\n",
    "log.csv": "Question,My answer,Correct answer\nowl,chat,hibou\n{},avoir,recevoir\n",
    "register.csv": "Title,Lesson learned\nVans,Book early\nParcels,We {} them late\n",
}


@pytest.mark.parametrize("name", FILES)
def test_others_write_during_a_preview_and_it_tells_the_truth(session, name):
    bring(session, name, FILES[name].format("recieve"))
    Path(name).write_text(FILES[name].format("receive"))
    card = add_card(session)

    def meanwhile(done, total):
        with Store() as store, store.connect() as db:
            is_sqlite = db.dialect == "sqlite"
            db.execute("PRAGMA busy_timeout = 0" if is_sqlite else "SET lock_timeout = 1")
            grade(Session(db, now=session.now), card, "good")

    forecast = imports.run(session, Path(name), Options(dry_run=True), meanwhile)

    assert session.db.value("SELECT count(*) FROM events WHERE kind = 'answer'")
    assert session.db.value("SELECT count(*) FROM revisions") == 0
    assert counts(forecast) == (0, 1, 1)
    assert bring(session, name) == forecast


@pytest.mark.parametrize("name", ["all.apkg", "all.json", "all.hardway"])
def test_a_preview_of_an_export_needs_no_turn_to_write(session, name, home):
    grade(session, add_card(session), "good")
    log(session)
    exports.to_file(session, Selection(), Path(name))
    before = stored(session)
    session.db.execute(
        "PRAGMA busy_timeout = 0" if session.db.dialect == "sqlite" else "SET lock_timeout = 1"
    )
    with Store() as store, store.connect() as db, db.transaction():
        assert counts(bring(session, name, dry_run=True)) == (0, 0, 2)
    assert stored(session) == before
    assert not list(home.glob("uploads/*"))
