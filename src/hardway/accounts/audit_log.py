"""Reading the audit log: the operator sees all of it, and an owner their book's."""

from dataclasses import dataclass
from datetime import datetime

from hardway.accounts import access, members
from hardway.accounts.access import Role
from hardway.accounts.session import Session
from hardway.base import clock
from hardway.base.language import Translator
from hardway.storage import marks

UNDO = "Undo"  # the one action that is about another action


@dataclass(frozen=True)
class Record:
    id: int
    at: str  # an instant, in the reader's time zone
    user_id: int | None
    user: str | None
    action: str
    about: str
    book_id: int | None
    book: str | None  # as it was named then

    def told(self, words: Translator) -> tuple[str, str]:
        about = words.gettext(self.about) if self.action == UNDO else self.about
        return words.gettext(self.action), about

    @property
    def instant(self) -> datetime:
        return datetime.fromisoformat(self.at)


def count(session: Session, book_id: int | None = None) -> int:
    where, params = _scope(session, book_id)
    return int(session.db.value(f"SELECT count(*) FROM audit {where}", params))


def read(
    session: Session, book_id: int | None = None, limit: int = 100, offset: int = 0
) -> list[Record]:
    """Latest first. A book's log takes in those of the books inside it."""
    where, params = _scope(session, book_id)
    rows = session.db.all(
        f"""SELECT a.id, a.at, a.user_id, u.name, a.action, a.about, a.book_id, a.book
            FROM audit a LEFT JOIN users u ON u.id = a.user_id {where}
            ORDER BY a.id DESC LIMIT {limit:d} OFFSET {offset:d}""",
        params,
    )
    zone = session.user.zone
    return [
        Record(n, clock.from_millis(at).astimezone(zone).isoformat(timespec="seconds"), *rest)
        for n, at, *rest in rows
    ]


def _scope(session: Session, book_id: int | None) -> tuple[str, list[int]]:
    if book_id is None:
        access.require_operator(session)
        return "", []
    if not session.user.is_operator:
        access.require(session, book_id, Role.OWNER)
    books = members.with_inner(session.db, book_id) or [book_id]  # it may be gone for good
    return f"WHERE book_id IN ({marks(books)})", books
