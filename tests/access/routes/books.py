from tests.access.table import (
    ANYONE,
    EDITOR_OR_ELSEWHERE,
    HERS_ALONE,
    OK,
    OWNER,
    READER,
    delete,
    get,
    patch,
    post,
)

MEMBERS = "/api/v1/books/{deck}/members"

ROWS = [
    get("/books/{deck}/settings", READER),
    get("/api/v1/books", ANYONE),
    get("/api/v1/books/{deck}", READER),
    post("/api/v1/books", EDITOR_OR_ELSEWHERE, {"name": "{deck_name}::Verbs"}),
    patch("/api/v1/books/{deck}", OWNER, {"scheduler": "sm2"}),
    delete("/api/v1/books/{deck}", OWNER),
    post("/api/v1/books/{trashed_book}/restore", HERS_ALONE),
    post("/api/v1/milestones/{trashed_milestone}/restore", HERS_ALONE),
    post("/api/v1/sources/{trashed_source}/restore", HERS_ALONE),
    post("/api/v1/books/{deck}/fit", OWNER),
    get(MEMBERS, READER),
    post(MEMBERS, OWNER, {"name": "Nick", "role": "owner"}),
    post(MEMBERS + "/bulk", OWNER, {"people": "Nick\nTom", "role": "editor"}),
    patch(MEMBERS + "/{reader_id}", OWNER, {"role": "owner"}),
    delete(MEMBERS + "/{reader_id}", OWNER, reader=OK),
    delete(MEMBERS + "/{owner_id}", OWNER, owner=409),
    get("/audit?book={deck}", OWNER, operator=OK, trusted="operator"),
    get("/api/v1/audit?book={deck}", OWNER, operator=OK, trusted="operator"),
]
