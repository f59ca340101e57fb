"""The fallback folder, for archiving from a sandbox that may write only to the workspace.

The hook runs outside the sandbox and shelves what it finds here. A repository could arrive with
such a folder, so each entry is signed with a key from the data folder, which a sandbox can read.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import suppress

from hardway.agents import entry_file, files, shelf_writer
from hardway.agents.cases.conversations import Conversation
from hardway.agents.entry import Entry, Guard
from hardway.agents.record import Record
from hardway.agents.shelves import OUTBOX_FOLDER, Project, agent_path, entry_names
from hardway.base.errors import HardwayError


class Pending(Record):
    path: str
    entry: Entry
    session: str = ""
    waiting: Sequence[Guard] = ()


def hold(
    project: Project, entry: Entry, conversation: Conversation | None, waiting: Sequence[Guard]
) -> tuple[str, str]:
    """Returns the folder and the entry's file in it."""
    folder = os.path.join(project.root, OUTBOX_FOLDER)
    path = os.path.join(folder, shelf_writer.file_name(entry))
    text = shelf_writer.checked_text(entry)
    label = [conversation.session if conversation else "", [g.hash(entry.id) for g in waiting]]
    files.write(os.path.join(folder, ".gitignore"), "*\n")
    files.write(
        path + ".json", json.dumps({"label": label, "seal": _signature(project, text, label)})
    )
    files.write(path, text, durable=True)
    return folder, path


def pending(project: Project, *, unsigned: bool = False) -> list[Pending]:
    """The entries that were signed on this machine, or on the user's word all of them."""
    folder = os.path.join(project.root, OUTBOX_FOLDER)
    found = []
    for name in [] if os.path.islink(folder) else sorted(entry_names(folder)):
        path = os.path.join(folder, name)
        try:
            entry = entry_file.read(path)
        except HardwayError:
            continue
        receipt = files.read_object(path + ".json") if os.path.isfile(path + ".json") else {}
        signature = _signature(project, files.read_text(path), receipt.get("label"))
        if signature and signature == receipt.get("seal"):
            session, hashes = receipt["label"]
            waiting = [guard for guard in entry.guards if guard.hash(entry.id) in hashes]
            found.append(Pending(path=path, entry=entry, session=session, waiting=waiting))
        elif unsigned:
            found.append(Pending(path=path, entry=entry, waiting=entry.guards))
    return found


def discard(held: Pending) -> None:
    folder = os.path.dirname(held.path)
    files.remove(held.path)
    files.remove(held.path + ".json")
    if files.names_in(folder) == [".gitignore"]:
        files.remove(os.path.join(folder, ".gitignore"))
        with suppress(OSError):
            os.rmdir(folder)


def _signature(project: Project, text: str, label: object) -> str:
    """Empty where the data folder cannot even be read."""
    try:
        key = files.read_text(agent_path("key")).encode()[:64]
    except OSError:
        return ""
    return files.digest(json.dumps([project.root, text, label]), 32, key) if key else ""
