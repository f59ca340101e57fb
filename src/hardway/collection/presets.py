"""Presets: the scheduler, limits and steps of the books that point at them.

A change to a book changes that book alone, which first gets a copy of a preset that it shares.
A change to a preset changes all its books, and takes an owner of every one. Whoever changes a
policy must replay those books' cards, as `study.settings` does.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.base.errors import ForbiddenError, HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.collection import text
from hardway.scheduling import Policy, Scheduler
from hardway.storage import Database, Operation, Row, batches, marks


@dataclass(frozen=True)
class Preset:
    policy: Policy
    id: int = 0
    name: str = ""  # empty when it was made for one book
    new_per_day: int = 20
    reviews_per_day: int | None = None  # None: no limit
    steps: tuple[int, ...] = ()  # seconds
    relearning_steps: tuple[int, ...] = ()
    bury_new: bool = False  # whether an answer buries the card's new siblings
    bury_reviews: bool = False
    other: Mapping[str, Any] = field(default_factory=dict)  # kept, and never read


def get(session: Session, preset_id: int) -> Preset:
    """One that a book of this user's points at."""
    row = session.db.one(
        """SELECT * FROM presets p WHERE id = ? AND EXISTS (
               SELECT 1 FROM books b JOIN accounts_members m ON m.book_id = b.id
               WHERE b.preset_id = p.id AND m.user_id = ?)""",
        (preset_id, session.user.id),
    )
    if row is None:
        raise NotFoundError("No preset has the id {id}.", id=preset_id)
    return from_row(row)


def books_of(db: Database, preset_ids: Iterable[int]) -> list[int]:
    return [
        book_id
        for batch in batches(preset_ids)
        for book_id in db.column(f"SELECT id FROM books WHERE preset_id IN ({marks(batch)})", batch)
    ]


def add(operation: Operation, preset: Preset) -> int:
    """Store a new one, for a book that is about to point at it."""
    [preset_id] = operation.new_ids("presets")
    operation.insert("presets", [_row(replace(preset, id=preset_id))])
    return preset_id


def save(session: Session, preset: Preset) -> list[int]:
    """Change it for all its books, and return them."""
    with session.write(Phrase("Change a preset"), preset.name) as operation:
        book_ids = _require_owner(session, preset.id)
        operation.update("presets", [_row(preset)])
        return book_ids


def save_for(session: Session, book_id: int, preset: Preset) -> None:
    """Make these the settings of one of its books."""
    with session.write(Phrase("Change a book")) as operation:
        stored = get(session, preset.id)
        if preset != stored and books_of(session.db, [preset.id]) != [book_id]:
            preset = replace(preset, id=add(operation, stored), name="")
            operation.update("books", [{"id": book_id, "preset_id": preset.id}])
        operation.update("presets", [_row(preset)])


def point(session: Session, book_id: int, preset_id: int) -> None:
    """Have a book share a preset. The one that it leaves goes, if no other book has it."""
    with session.write(Phrase("Change a book")) as operation:
        access.require(session, book_id, Role.OWNER)
        _require_owner(session, preset_id)  # or a reader's book would stop its owner's changes
        left = session.db.value("SELECT preset_id FROM books WHERE id = ?", (book_id,))
        operation.update("books", [{"id": book_id, "preset_id": preset_id}])
        if not books_of(session.db, [left]):
            operation.delete("presets", {"id": left})


def policy_of(row: Row) -> Policy:
    parameters = row["parameters"] and tuple(json.loads(row["parameters"]))
    return Policy(Scheduler(row["scheduler"]), row["retention"], parameters)


def from_row(row: Row) -> Preset:
    return Preset(
        policy_of(row),
        row["id"],
        row["name"],
        row["new_per_day"],
        row["reviews_per_day"],
        tuple(json.loads(row["steps"])),
        tuple(json.loads(row["relearning_steps"])),
        bool(row["bury_new"]),
        bool(row["bury_reviews"]),
        json.loads(row["other"]),
    )


def _require_owner(session: Session, preset_id: int) -> list[int]:
    get(session, preset_id)
    book_ids, roles = books_of(session.db, [preset_id]), access.roles(session)
    if any(roles.get(book_id) is not Role.OWNER for book_id in book_ids):
        raise ForbiddenError("Only an owner of all the books that use a preset can do that.")
    for book_id in book_ids:  # for their audit logs
        access.require(session, book_id, Role.OWNER)
    return book_ids


def _row(preset: Preset) -> dict[str, object]:
    if not 0.7 <= preset.policy.retention <= 0.99:
        raise HardwayError("Desired retention must be between 0.7 and 0.99.")
    if not all(0 <= limit <= 99_999 for limit in (preset.new_per_day, preset.reviews_per_day or 0)):
        raise HardwayError("A daily limit must be between 0 and 99,999.")
    return {
        "id": preset.id,
        "name": text.label(preset.name),
        "scheduler": preset.policy.scheduler,
        "retention": preset.policy.retention,
        "parameters": preset.policy.parameters and json.dumps(preset.policy.parameters),
        "new_per_day": preset.new_per_day,
        "reviews_per_day": preset.reviews_per_day,
        "steps": json.dumps(preset.steps),
        "relearning_steps": json.dumps(preset.relearning_steps),
        "bury_new": preset.bury_new,
        "bury_reviews": preset.bury_reviews,
        "other": json.dumps(preset.other),
    }
