"""The rows of the walk. Each file in `routes/` has a list of them, `ROWS`.

    get("/decks/{deck}", READER)
    post("/api/v1/cards", EDITOR_OR_ELSEWHERE, {"deck": "{deck_name}", "fields": FIELDS})

Names in braces are keys of `world.ids`, in an address or a body. A keyword such as `reader=404`
changes one person's outcome, and `ok=400` that of everyone who is let in.
"""

import re
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

OK = "ok"  # any status below 400
LOG_IN = "log in"  # 401, or for a page the way to the login

PEOPLE = ("stranger", "outsider", "tutor", "operator", "reader", "editor", "owner")


def _policy(others, **outcomes):
    return dict.fromkeys(PEOPLE, others) | {"stranger": LOG_IN} | outcomes


PUBLIC = _policy(OK, stranger=OK)
ANYONE = _policy(OK)
READER = _policy(404, reader=OK, editor=OK, owner=OK)
EDITOR = READER | {"reader": 403}
OWNER = EDITOR | {"editor": 403}
OPERATOR = _policy(403, operator=OK)
TUTOR = _policy(404, tutor=OK)
HERS_ALONE = _policy(404, owner=OK)  # the owner's own things, which no role reaches
# A book that is named by its path, or entries in bulk: non-members get their own book, or nothing.
EDITOR_OR_ELSEWHERE = _policy(OK, reader=403)


@dataclass(frozen=True)
class Row:
    method: str
    address: str
    outcomes: dict
    body: object
    file: str | None  # a key of `world.files`, sent as a form with `body` as its other fields
    trusted: list[str]  # who may see or change what is otherwise kept from them

    @property
    def route(self):
        return route_of(self.method, self.address)


def route_of(method, address):
    return f"{method} {re.sub(r'[a-z-]*{[^}]*}', '{}', address.partition('?')[0])}"


def _row(method, address, policy, body=None, *, file=None, trusted="", ok=OK, **outcomes):
    usual = {person: ok if outcome == OK else outcome for person, outcome in policy.items()}
    return Row(method, address, usual | outcomes, body, file, trusted.split())


get, head, post, put, patch, delete = (
    partial(_row, method) for method in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
)


def rows():
    areas = sorted(Path(__file__).with_name("routes").glob("*.py"))
    return [row for area in areas for row in import_module(f"tests.access.routes.{area.stem}").ROWS]
