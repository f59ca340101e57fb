"""The one place that decides access. A book that a user may not read does not exist for them."""

from enum import IntEnum
from typing import Literal, NamedTuple, Self, cast

from hardway.accounts.session import Session, read_user
from hardway.base.errors import ForbiddenError, NotFoundError

RoleWord = Literal["reader", "editor", "owner"]


class Role(IntEnum):
    READER = 1  # studies it, on a schedule of their own
    EDITOR = 2  # changes its entries
    OWNER = 3  # changes, shares or deletes the book

    @property
    def word(self) -> RoleWord:
        return cast(RoleWord, self.name.lower())

    @classmethod
    def of(cls, word: str) -> Self:
        return cls[word.upper()]


class Deleted(NamedTuple):
    id: int
    book_id: int
    at: int
    may_purge: bool  # an editor owns the inner books that they add, so that role is not enough


def roles(session: Session) -> dict[int, Role]:
    """This user's role in each book that they belong to."""
    rows = session.db.all("SELECT book_id, role FROM members WHERE user_id = ?", (session.user.id,))
    return {book_id: Role(role) for book_id, role in rows}


def require(session: Session, book_id: int, needed: Role) -> None:
    """Inside a write, this also puts the write in the book's audit log."""
    role = session.db.value(
        "SELECT role FROM members WHERE user_id = ? AND book_id = ?", (session.user.id, book_id)
    )
    if role is None:
        raise NotFoundError("No book has the id {id}.", id=book_id)
    if role < needed:
        raise ForbiddenError("Your role in this book does not allow that; ask its owner.")
    if session.operation and needed > Role.READER:
        session.operation.books.add(book_id)


def in_trash(session: Session, table: str, condition: str = "TRUE") -> list[Deleted]:
    """The rows `t` of a table that are in this user's trash, latest first.

    That is what they deleted and can still restore. An owner of the outermost book also has
    whatever anyone but such an owner deleted inside it.
    """
    book, needed = ("id", Role.OWNER) if table == "books" else ("book_id", Role.EDITOR)
    rows = session.db.all(
        f"""WITH RECURSIVE owned (id, outermost) AS (
                SELECT id, id FROM collection_books JOIN members ON book_id = id
                WHERE parent_id IS NULL AND user_id = :user AND role = :owner
                UNION SELECT b.id, o.outermost FROM collection_books b JOIN owned o ON b.parent_id = o.id)
            SELECT t.id, m.book_id, t.trashed_at, o.id IS NOT NULL
            FROM {table} t JOIN members m ON m.book_id = t.{book} AND m.user_id = :user
            LEFT JOIN owned o ON o.id = m.book_id
            WHERE t.trashed_at IS NOT NULL AND m.role >= :needed AND {condition}
              AND (t.trashed_by = :user OR o.id IS NOT NULL AND NOT EXISTS (
                   SELECT 1 FROM members
                   WHERE user_id = t.trashed_by AND book_id = o.outermost AND role = :owner))
            ORDER BY t.trashed_at DESC, t.id DESC""",
        {"user": session.user.id, "owner": Role.OWNER, "needed": needed},
    )
    return [Deleted(row_id, book_id, at, bool(owns)) for row_id, book_id, at, owns in rows]


def require_operator(session: Session) -> None:
    """For what reaches beyond any one book: the whole store, and the machine that it is on."""
    if not session.user.is_operator:
        raise ForbiddenError("Only the person who runs this server can do that.")


def require_own_login(session: Session) -> None:
    """A lost phone or a leaked token must not be able to outlive being revoked."""
    if session.user.is_delegated:
        raise ForbiddenError("A paired device or a token cannot do that; use your own computer.")


def may_spend(session: Session) -> bool:
    """Whether this user's work may cost the server a whole backup, or its model's time.

    An operator's paired phone counts, though it has none of an operator's powers.
    """
    return bool(session.user.is_operator or read_user(session.db, session.user.id).is_operator)


def require_tutor(session: Session, learner_id: int) -> None:
    if not session.db.value(
        "SELECT 1 FROM tutors WHERE tutor_id = ? AND learner_id = ?", (session.user.id, learner_id)
    ):
        raise NotFoundError("None of your learners has the id {id}.", id=learner_id)


def tutored_books(session: Session) -> list[int]:
    """The mistake books that this user's learners own. What others shared with them stays theirs."""
    return session.db.column(
        """SELECT b.id FROM tutors t JOIN members m ON m.user_id = t.learner_id
           JOIN collection_books b ON b.id = m.book_id
           WHERE t.tutor_id = ? AND m.role = ? AND b.kind = 'mistake' AND b.trashed_at IS NULL""",
        (session.user.id, Role.OWNER),
    )
