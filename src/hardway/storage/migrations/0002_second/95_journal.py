"""The undo journal is rewritten for the new tables, so that earlier changes can still be undone."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from hardway.storage.database import Database

PRESET = {"scheduler", "retention", "parameters", "new_per_day", "reviews_per_day"}
TRASH = {"trashed_at", "trashed_by"}

Step = tuple[str, str, Any]  # action, table and rows. An updated row is [key, before, after].


def run(db: Database) -> None:
    note_types = set(db.column("SELECT id FROM note_types"))
    for operation in db.column("SELECT id FROM operations"):
        old = db.all(
            "SELECT action, table_name, payload FROM changes WHERE operation_id = ? ORDER BY step",
            (operation,),
        )
        steps = converted(((a, table, json.loads(rows)) for a, table, rows in old), note_types)
        new = [(action, table, json.dumps(rows)) for action, table, rows in steps if rows]
        db.execute("DELETE FROM changes WHERE operation_id = ?", (operation,))
        db.many(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?)",
            [(operation, number, *step) for number, step in enumerate(new, start=1)],
        )


def converted(steps: Iterable[Step], note_types: set[str]) -> Iterator[Step]:
    trashed: dict[int, list[Any]] = {}  # by entry: its trash columns before and after
    for action, table, rows in steps:
        match action, table:
            case _, "card_types":
                yield action, "note_types", rows
            case "insert", "anki_note_types":
                pass
            case "update", "anki_note_types":
                yield action, "note_types", [[{"id": k["type_id"]}, *sides] for k, *sides in rows]
            case "insert", "books":
                yield action, "presets", rows
                yield action, table, rows
            case "update", "books":
                others = {column for _, before, _ in rows for column in before} - PRESET
                yield action, "presets", only(rows, PRESET)
                yield action, table, only(rows, others)
            case "update", "entries":
                trashed = {key["id"]: sides for key, *sides in only(rows, TRASH)}
                name_note_types(rows, note_types)
                yield action, table, rows
            case "update", "cards":
                for key, before, after in rows:
                    if "live" in after and (stamps := trashed.get(key["id"] // 1000)):
                        before.update(stamps[0])
                        after.update(stamps[1])
                yield action, table, rows
            case "delete", "assignments":
                yield action, table, [row | {"accepted_on": row["first_day"]} for row in rows]
            case _:
                yield action, table, rows


def name_note_types(updates: list[Any], note_types: set[str]) -> None:
    for _, *sides in updates:
        for side in sides:
            if "content" in side:
                named = json.loads(side["content"]).get("details", {}).get("type")
                side["note_type"] = named if named in note_types else None


def only(updates: list[Any], columns: set[str]) -> list[Any]:
    """The part of each update that changed these columns."""
    return [
        [key, *({c: value for c, value in side.items() if c in columns} for side in sides)]
        for key, *sides in updates
        if columns & sides[0].keys()
    ]
