"""Loading the sample, and removing it again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from hardway.accounts import Session, access, settings
from hardway.accounts.access import Role
from hardway.app.demo import agent, learner, plans, railway
from hardway.app.demo.parts import Made
from hardway.app.demo.presence import PREFERENCE, agent_folder, is_loaded
from hardway.app.upkeep.purge import remove_for_good
from hardway.base.language import Phrase
from hardway.collection import trash
from hardway.lessons.milestones import store as milestones
from hardway.storage import Database, marks


def load(session: Session) -> bool:
    """Return whether anything was added; nothing is when the sample is there already."""
    added = False
    with session.write(Phrase("Load the sample")):
        if settings.preference(session, PREFERENCE) is None:
            made, added = Made(last_label=_last_label(session.db)), True
            with _from_the_first_label(session.db):
                railway.load(session, made)
            learner.load(session, made)
            plans.load(session, made)
            settings.prefer(session, PREFERENCE, vars(made))
        if session.user.is_operator and not agent_folder().exists():
            agent.load(session)
            added = True
    return added


def remove(session: Session) -> bool:
    """Return whether there was a sample. A sample book stays if the user put something in it."""
    if not is_loaded(session):
        return False
    db = session.db
    trash.safety_copy(session, "before-removing-sample")
    with session.write(Phrase("Remove the sample"), undoable=False) as operation:
        made = _still_ours(session, Made(**settings.preference(session, PREFERENCE, {})))
        milestones.forget_these(db, made.milestones)
        remove_for_good(session, made.entries, [])
        db.execute(
            f"""DELETE FROM sources WHERE id IN ({marks(made.sources)})
                AND id NOT IN (SELECT source_id FROM citations)""",
            made.sources,
        )
        unused = _unused(db, made)
        remove_for_good(session, [], unused)
        plans.remove(session, replace(made, books=unused))
        _give_back_labels(db, made)
        operation.delete("preferences", {"user_id": session.user.id, "name": PREFERENCE})
    if session.user.is_operator and agent_folder().exists():
        agent.remove()
    return True


def _still_ours(session: Session, made: Made) -> Made:
    """Without what lies in books that this user no longer owns."""
    owned = {book for book, role in access.roles(session).items() if role is Role.OWNER}

    def kept(table: str, ids: list[int]) -> list[int]:
        rows = session.db.all(f"SELECT id, book_id FROM {table} WHERE id IN ({marks(ids)})", ids)
        lost = {each for each, book_id in rows if book_id not in owned}
        return [each for each in ids if each not in lost]

    return replace(
        made,
        books=[book for book in made.books if book in owned],
        entries=kept("entries", made.entries),
        sources=kept("sources", made.sources),
        milestones=kept("milestones", made.milestones),
    )


def _unused(db: Database, made: Made) -> list[int]:
    """The sample's books that hold nothing of the user's."""
    return db.column(
        f"""SELECT id FROM collection_books b WHERE id IN ({marks(made.books)})
            AND NOT EXISTS (SELECT 1 FROM collection_entries WHERE book_id = b.id)
            AND NOT EXISTS (SELECT 1 FROM collection_cards WHERE book_id = b.id)
            AND NOT EXISTS (SELECT 1 FROM milestones WHERE book_id = b.id)
            AND NOT EXISTS (SELECT 1 FROM collection_books WHERE parent_id = b.id)
            AND NOT EXISTS (SELECT 1 FROM sources WHERE book_id = b.id
                            AND id NOT IN ({marks(made.sources)}))""",
        (*made.books, *made.sources),
    )


@contextmanager
def _from_the_first_label(db: Database) -> Iterator[None]:
    """In an empty register the sample is L01 to L30, whatever was undone before it."""
    last = _last_label(db)
    if not db.value("SELECT 1 FROM lessons LIMIT 1"):
        _set_last_label(db, 0)
    yield
    _set_last_label(db, max(last, _last_label(db)))


def _give_back_labels(db: Database, made: Made) -> None:
    """If the sample took the last labels, the user's next lesson is L01 and not L31."""
    if made.labels[-1:] == [_last_label(db)]:
        _set_last_label(db, made.last_label)


def _last_label(db: Database) -> int:
    return int(db.value("SELECT last FROM counters WHERE name = 'lessons'") or 0)


def _set_last_label(db: Database, number: int) -> None:
    db.execute("UPDATE counters SET last = ? WHERE name = 'lessons'", (number,))
