"""Decisions about a lesson for a milestone. Each is appended, so the earlier ones stay."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from hardway.accounts import Session
from hardway.base import clock
from hardway.base.errors import ConflictError, HardwayError
from hardway.base.language import Phrase
from hardway.collection import text
from hardway.lessons import standing
from hardway.lessons.milestones import queue, store
from hardway.lessons.milestones.binding import Binding
from hardway.lessons.milestones.milestone import Milestone, checked_day
from hardway.lessons.standing import Standing
from hardway.storage import Operation, Row

CAVEAT = Phrase("Actions are what people assert. Hardway does not check that the work was done.")


class Status(StrEnum):
    PLANNED = "planned"
    DISMISSED = "dismissed"
    ACTED = "acted"


STATUS_NAMES = {
    Status.PLANNED: Phrase("Planned"),
    Status.DISMISSED: Phrase("Dismissed"),
    Status.ACTED: Phrase("Acted on"),
}


@dataclass(frozen=True)
class Action:
    status: Status
    reason: str
    owner: str
    due: date | None
    binding: Binding
    author: str  # empty for the implicit local user
    at: datetime
    day: date
    reaffirms: bool = False

    def is_overdue(self, day: date) -> bool:
        return self.status is Status.PLANNED and self.due is not None and self.due < day

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "reason": self.reason,
            "owner": self.owner or None,
            "due": self.due,
            "reaffirms": self.reaffirms,
            "recorded_by": self.author or None,
            "recorded_on": self.day,
            "binding": vars(self.binding),
        }


def record(
    session: Session,
    milestone_id: int,
    name: int | str,
    status: Status,
    reason: str,
    *,
    owner: str | None = None,
    due: date | None = None,
    no_due: bool = False,
    seen: str | None = None,
) -> Action:
    """Decide about a queued lesson. An owner or due date left out is that of the action before.

    `no_due` clears that date. `seen` is the fingerprint of the binding that the person was shown.
    """
    with session.write(Phrase("Record an action"), str(name)) as operation:
        milestone = store.to_change(session, milestone_id)
        lesson, binding, last = _at_hand(session, milestone, name, seen)
        if owner is None:
            owner = last.owner if last else session.user.name
        due = checked_day(due) if due else last.due if last and not no_due else None
        stamp = (session.user.name, session.now, session.today)
        action = Action(status, text.tidy(reason), text.label(owner), due, binding, *stamp)
        if not action.reason:
            raise HardwayError("An action needs a reason.")
        if status is Status.PLANNED and not (action.owner and action.due):
            raise HardwayError("A planned action needs an owner and a due date.")
        _append(operation, milestone, lesson, action)
        return action


def reaffirm(
    session: Session, milestone_id: int, name: int | str, seen: str | None = None
) -> Action:
    """Stand by a stale action, and bind it to things as they are now."""
    with session.write(Phrase("Reaffirm an action"), str(name)) as operation:
        milestone = store.to_change(session, milestone_id)
        lesson, binding, last = _at_hand(session, milestone, name, seen)
        if last is None:
            raise HardwayError("{name} has no action to reaffirm; record one.", name=name)
        if not last.binding.changes_to(binding):
            raise HardwayError("The action on {name} is current already.", name=name)
        stamped = replace(last, author=session.user.name, at=session.now, day=session.today)
        action = replace(stamped, binding=binding, reaffirms=True)
        _append(operation, milestone, lesson, action)
        return action


def histories(session: Session, milestone: Milestone) -> dict[int, list[Action]]:
    """For each lesson's id, its actions from the first to the one that stands."""
    found = defaultdict(list)
    for row in session.db.all(
        """SELECT a.*, u.name AS author FROM actions a JOIN accounts_users u ON u.id = a.author_id
           WHERE milestone_id = ? ORDER BY entry_id, a.id""",
        (milestone.id,),
    ):
        found[row["entry_id"]].append(_action(row))
    return dict(found)


def _at_hand(
    session: Session, milestone: Milestone, name: int | str, seen: str | None
) -> tuple[Standing, Binding, Action | None]:
    """The lesson, what an action would bind now, and the action that stands."""
    found = standing.get(session, name)
    history = histories(session, milestone).get(found.id)
    # A lesson that has left the queue may still have a plan to close.
    if not history and all(p.entry_id != found.id for p in queue.places(session, milestone)):
        raise HardwayError(
            "{label} is not in this milestone’s queue; pin it first.", label=found.lesson.label
        )
    binding = Binding.of(milestone, found)
    if seen not in (None, binding.fingerprint):
        raise ConflictError(
            "{label} or the milestone changed while you were deciding; read it again first.",
            label=found.lesson.label,
        )
    return found, binding, history[-1] if history else None


def _append(operation: Operation, milestone: Milestone, lesson: Standing, action: Action) -> None:
    row = {name: value for name, value in vars(action).items() if name != "author"} | {
        "id": operation.new_ids("actions")[0],
        "milestone_id": milestone.id,
        "entry_id": lesson.id,
        "binding": json.dumps(vars(action.binding), ensure_ascii=False),
        "author_id": operation.user_id,
        "at": clock.to_millis(action.at),
    }
    operation.insert("actions", [row])
    store.name_in_log(operation, milestone, lesson.lesson.label)


def _action(row: Row) -> Action:
    return Action(
        status=Status(row["status"]),
        reason=row["reason"],
        owner=row["owner"],
        due=row["due"] and date.fromisoformat(row["due"]),
        binding=Binding(**json.loads(row["binding"])),
        author=row["author"],
        at=clock.from_millis(row["at"]),
        day=date.fromisoformat(row["day"]),
        reaffirms=bool(row["reaffirms"]),
    )
