from tests.access.table import (
    ANYONE,
    EDITOR,
    EDITOR_OR_ELSEWHERE,
    OWNER,
    READER,
    delete,
    get,
    patch,
    post,
)

NEW = {"deck": "{deck_name}", "fields": {"Front": "uno", "Back": "one"}}
NOTES = {"deck": "{deck_name}", "text": "uno - one"}

ROWS = [
    get("/decks", ANYONE),
    get("/decks/{deck}", READER),
    get("/cards/new?book={deck}", READER),
    get("/cards/paste?book={deck}", READER),
    get("/cards/{card}", READER),
    post("/api/v1/cards/preview", ANYONE, NEW),
    post("/api/v1/cards", EDITOR_OR_ELSEWHERE, NEW),
    patch("/api/v1/cards/{card}", EDITOR, {"tags": "new"}),
    patch("/api/v1/cards/{card}", OWNER, {"deck": "Taken away"}),
    post("/api/v1/cards/paste/preview", ANYONE, NOTES),
    post("/api/v1/cards/paste", EDITOR_OR_ELSEWHERE, NOTES),
    get("/api/v1/decks/starters", ANYONE),
    post("/api/v1/decks/starters", ANYONE, {"name": "statistics"}),
    delete("/api/v1/decks/hint", ANYONE),
]
