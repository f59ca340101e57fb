"""Entries in the terminal, printed from the same JSON that programs get."""

from collections.abc import Iterable
from typing import Any

from hardway.cli.lessons import lesson_lines
from hardway.cli.output import print_json, print_json_list, print_page, say
from hardway.collection.headline import headline

Json = dict[str, Any]

_LABELS = {"title": "Question", "mistake": "Wrong answer", "answer": "Solution"}
# Said another way, or of use only to programs.
_UNPRINTED = {
    *("id", "kind", "format", "revision", "cards", "fields", "extra", "mastered", "due"),
    *("type_suggested", "type_reason", "chosen_importance", "frequently_missed", "shared_tags"),
    *("wrong_answers", "suspended", "partly_suspended", "kept_photos", "photo_edits"),
}


def print_entries(entries: Iterable[Json], as_json: bool, total: int) -> None:
    if as_json:
        print_json_list(entries)
        return
    rows = [
        (e.get("ref", e["id"]), e["kind"], _book(e), headline(e), due_words(e)) for e in entries
    ]
    print_page(["Id", "Kind", "Book", "Entry", "Due"], rows, total, "No entries found.")


def print_entry(entry: Json, as_json: bool) -> None:
    if as_json:
        print_json(entry)
        return
    say(f"{entry['kind'].capitalize()} {entry['id']}", bold=True)
    for label, value in _lines(entry):
        if value:
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            say(f"{label + ': ':<18}" + text.replace("\n", "\n" + " " * 18))


def due_words(entry: Json) -> str:
    if entry.get("suspended"):
        return "suspended"
    if entry.get("partly_suspended"):
        held = ", ".join(card["id"] for card in entry["cards"] if card["suspended"])
        active = [card for card in entry["cards"] if not card["suspended"]]
        return (
            f"{due_words(entry | {'cards': active, 'partly_suspended': False})}; {held} suspended"
        )
    # Its JSON says today, but an unseen card waits its turn under the daily limit.
    if (cards := entry.get("cards")) and all(card["new"] for card in cards):
        return "new"
    return str(entry.get("due") or ("mastered" if entry.get("mastered") else ""))


def type_words(mistake: Json) -> str:
    return f"{mistake['type']} (suggested)" if mistake["type_suggested"] else mistake["type"] or ""


def importance_words(mistake: Json) -> str:
    if not mistake["frequently_missed"]:
        return str(mistake["importance"])
    risen = mistake["importance"] != mistake["chosen_importance"]
    start = f", up from {mistake['chosen_importance']}" if risen else ""
    tags = ", ".join(mistake["shared_tags"])
    return f"{mistake['importance']}{start} (frequently missed: other mistakes have the tag {tags})"


def _book(entry: Json) -> str:
    return str(entry.get("subject") or entry.get("book") or entry.get("project", ""))


def _lines(entry: Json) -> Iterable[tuple[str, object]]:
    if entry["kind"] == "lesson":
        yield from lesson_lines(entry)
        return
    is_mistake = entry["kind"] == "mistake"
    if is_mistake:
        entry = entry | {"type": type_words(entry), "importance": importance_words(entry)}
    for key, value in entry.items():
        if key not in _UNPRINTED:
            usual = key.replace("_", " ").capitalize()
            yield _LABELS.get(key, usual) if is_mistake else usual, value
    yield from (("Also answered", wrong) for wrong in entry.get("wrong_answers", ())[1:])
    yield from entry.get("extra", {}).items()
    yield "Due", due_words(entry)
