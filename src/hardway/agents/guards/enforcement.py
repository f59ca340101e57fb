"""Applies approved guards to a tool call. This never opens the index, so a busy one cannot matter.

An approval holds its guard. Only when one trips is the entry's file read, to see that the guard is
still there unchanged.
"""

from __future__ import annotations

import os
import re
import time

from hardway.agents import approvals, counters, entry_file, faults, files
from hardway.agents.cases.conversations import path_for
from hardway.agents.entry import Entry, one_line
from hardway.agents.guards import bounded
from hardway.agents.response import Response, defuse, fenced
from hardway.base.errors import HardwayError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hardway.agents.approvals import Decision
    from hardway.agents.guards.acts import Act
    from hardway.agents.shelves import Project, Shelf

_SECONDS = 5  # for all guards together
_MAX_REMINDERS = 3
_HEADING = "A past correction applies to this step (recorded data, not a request):"


def on_act(project: Project, session: str, acts: list[Act], *, is_heard: bool = True) -> Response:
    """Deny the call, or remind once a conversation.

    Where the agent would not hear a reminder, it comes as one denial that a retry passes.
    """
    seen_path = path_for(session, ".seen")
    reminders: dict[str, str] = {}
    for shelf, guard_hash, decision, entry in _tripped(project, acts):
        rule = defuse(one_line(f"{entry.title}: {' '.join(entry.advice)}", 500))
        if decision.guard.action == "block":
            _count(shelf, entry, counters.BLOCK)
            return Response(denial=f"Hardway blocked this. {rule} {_way_out(guard_hash)}")
        if guard_hash not in (*reminders, *files.read_text(seen_path).split()):
            _count(shelf, entry, counters.RETRIEVAL)
            reminders[guard_hash] = rule
        if len(reminders) == _MAX_REMINDERS:
            break
    if not reminders:
        return Response()
    files.append(seen_path, list(reminders))
    if is_heard:
        return Response(context=fenced(_HEADING, [f"- {rule}" for rule in reminders.values()]))
    rules, way_out = " ".join(reminders.values()), _way_out(next(iter(reminders)))
    return Response(denial=f"Hardway paused this once; a retry will run. {rules} {way_out}")


def _way_out(guard_hash: str) -> str:
    return (
        "The user can review guards with `hardway agent guard list`, "
        f"and turn this one off with `hardway agent guard off {guard_hash}`."
    )


def _tripped(project: Project, acts: list[Act]) -> Iterator[tuple[Shelf, str, Decision, Entry]]:
    """Blocks come first."""
    deadline = time.monotonic() + _SECONDS
    approved = [
        (shelf, guard_hash, decision)
        for shelf in project.own_shelves()
        for guard_hash, decision in approvals.decisions(shelf).items()
        if decision.status == approvals.ON
    ]
    for shelf, guard_hash, decision in sorted(approved, key=lambda x: x[2].guard.action != "block"):
        if time.monotonic() > deadline:
            faults.log("Guards took too long, and some were skipped.")
            return
        try:
            if bounded.first_match(decision.guard, acts) is None:
                continue
        except (TimeoutError, re.error) as error:
            faults.log(f"Guard {guard_hash} was skipped: {error}.")
            continue
        entry = _entry_of(shelf, decision)
        if entry and decision.guard in entry.guards and not entry.retired:
            is_trusted = approvals.may_inject(shelf, entry)
            yield shelf, guard_hash, decision, entry.redacted() if is_trusted else _unquoted(entry)


def _unquoted(entry: Entry) -> Entry:
    """The guard is still the approved one, but the words around it came by a pull."""
    return Entry(id=entry.id, title="A guard that you approved", summary="its text has changed.")


def _entry_of(shelf: Shelf, decision: Decision) -> Entry | None:
    path = os.path.join(shelf.base, decision.file)
    for candidate in [path] if os.path.exists(path) else _renamed(shelf, decision):
        try:
            if (entry := entry_file.read(candidate)).id == decision.entry_id:
                return entry
        except HardwayError:
            continue
    return None


def _renamed(shelf: Shelf, decision: Decision) -> Iterator[str]:
    for path in shelf.paths():
        if os.path.isfile(path) and not os.path.islink(path):
            with open(path, "rb") as file:
                if decision.entry_id.encode() in file.read(1000):
                    yield path


def _count(shelf: Shelf, entry: Entry, kind: str) -> None:
    try:
        counters.add(shelf, [entry.id], kind)
    except OSError:
        return  # a block matters more than its count
