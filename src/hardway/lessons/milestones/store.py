"""Adding, finding, changing and removing milestones."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from hardway.accounts import Session, access, audit, members
from hardway.accounts.access import Role
from hardway.base import clock
from hardway.base.errors import ConflictError, HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.collection import books
from hardway.collection.books import Book, Kind, Library
from hardway.lessons import trash
from hardway.lessons.milestones.milestone import Milestone, checked_day
from hardway.storage import Database, Operation, Row, batches, marks

_DEPENDANTS = ("pins", "actions", "syntheses")


def add(session: Session, project: str, title: str, day: date, **values: Any) -> Milestone:
    """`values` are the other fields of `Milestone` that people type. A new project is made."""
    with session.write(Phrase("Add a milestone"), title) as operation:
        book = _project(session, project)
        [milestone_id] = operation.new_ids("milestones")
        blank = Milestone(
            milestone_id, book.id, book.path, uuid.uuid4().hex, 1, session.now, "", checked_day(day)
        )
        milestone = blank.rewritten(title=title, **values)
        operation.insert("milestones", [_row(milestone)])
        name_in_log(operation, milestone)
        return milestone


def edit(
    session: Session,
    milestone_id: int,
    revision: int | None = None,
    project: str | None = None,
    **values: Any,
) -> Milestone:
    """Change the values given. `revision` is the one that the editor began from."""
    with session.write(Phrase("Edit a milestone"), f"#{milestone_id}") as operation:
        old = to_change(session, milestone_id)
        if revision not in (None, old.revision):
            raise ConflictError(
                "This milestone was changed while you were editing it; look at it again first."
            )
        new = old.rewritten(**values)
        if project is not None:
            book = _project(session, project)
            members.require_move(session, old.book_id, book.id)
            new = replace(new, book_id=book.id, project=book.path)
        if new != old:
            new = replace(new, revision=old.revision + 1, revised_at=session.now)
            operation.update("milestones", [_row(new)])
            name_in_log(operation, old)
            name_in_log(operation, new)
        return new


def remove(session: Session, milestone_id: int) -> Milestone:
    """It goes to the trash, with its actions and syntheses."""
    with session.write(Phrase("Delete a milestone"), f"#{milestone_id}") as operation:
        milestone = to_change(session, milestone_id)
        trash.put(operation, "milestones", milestone.id)
        name_in_log(operation, milestone)
        return milestone


def name_in_log(operation: Operation, milestone: Milestone, lesson: str = "") -> None:
    """A lesson goes by its label alone, since not every member may be able to read it."""
    title = f"{milestone.title} · {lesson}" if lesson else milestone.title
    audit.name(operation, milestone.book_id, "milestones", milestone.id, lambda: title)


def get(session: Session, milestone_id: int) -> Milestone:
    if found := where(session, "id = ?", milestone_id):
        return found[0]
    raise NotFoundError("No milestone has the id {id}.", id=milestone_id)


def to_change(session: Session, milestone_id: int) -> Milestone:
    milestone = get(session, milestone_id)
    access.require(session, milestone.book_id, Role.EDITOR)
    return milestone


def between(session: Session, first: date = date.min, last: date = date.max) -> list[Milestone]:
    return where(session, "day BETWEEN ? AND ?", first, last)


def where(session: Session, condition: str, *params: Any) -> list[Milestone]:
    """The milestones that this user can read and that meet a condition, earliest first."""
    projects = {book.id: book.path for book in Library(session).of_kind(Kind.LESSON)}
    rows = session.db.all(
        f"""SELECT * FROM milestones
            WHERE book_id IN ({marks(projects)}) AND trashed_at IS NULL AND ({condition})
            ORDER BY day, id""",
        (*projects, *params),
    )
    return [_milestone(row, projects[row["book_id"]]) for row in rows]


def forget(db: Database, entry_ids: Sequence[int], book_ids: Sequence[int]) -> None:
    """Remove what depends on entries and books that are about to go for good."""
    for batch in batches(entry_ids):
        for table in ("pins", "actions"):
            db.execute(f"DELETE FROM {table} WHERE entry_id IN ({marks(batch)})", batch)
    among = marks(book_ids)
    forget_these(db, db.column(f"SELECT id FROM milestones WHERE book_id IN ({among})", book_ids))


def forget_these(db: Database, milestone_ids: Sequence[int]) -> None:
    for batch in batches(milestone_ids):
        for table in _DEPENDANTS:
            db.execute(f"DELETE FROM {table} WHERE milestone_id IN ({marks(batch)})", batch)
        db.execute(f"DELETE FROM milestones WHERE id IN ({marks(batch)})", batch)


def _project(session: Session, name: str) -> Book:
    if not name.strip():
        raise HardwayError("A milestone needs a project.")
    book = books.ensure(session, name, Kind.LESSON)
    access.require(session, book.id, Role.EDITOR)
    return book


def _row(milestone: Milestone) -> dict[str, object]:
    row = {name: value for name, value in vars(milestone).items() if name != "project"}
    return row | {
        "tags": json.dumps(milestone.tags, ensure_ascii=False),
        "day": milestone.day.isoformat(),
        "reporting_day": milestone.reporting_day and milestone.reporting_day.isoformat(),
        "revised_at": clock.to_millis(milestone.revised_at),
    }


def _milestone(row: Row, project: str) -> Milestone:
    decoded: dict[str, Any] = {
        "tags": tuple(json.loads(row["tags"])),
        "day": date.fromisoformat(row["day"]),
        "reporting_day": row["reporting_day"] and date.fromisoformat(row["reporting_day"]),
        "revised_at": clock.from_millis(row["revised_at"]),
    }
    stored = {name: value for name, value in dict(row).items() if not name.startswith("trashed_")}
    return Milestone(project=project, **stored | decoded)
