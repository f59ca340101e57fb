from tests.access.table import ANYONE, get, post

ROWS = [
    get("/changes", ANYONE, trusted="tutor operator"),
    get("/api/v1/changes", ANYONE, trusted="tutor operator"),
    post("/api/v1/changes/{last_change}/undo", ANYONE, ok=404, owner="ok"),
]
