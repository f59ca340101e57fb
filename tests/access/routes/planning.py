from tests.access.table import ANYONE, HERS_ALONE, OK, READER, delete, get, patch, post, put

HISTORY = {"user_id": "u", "weekly_task_history": [], "weak_points": []}

ROWS = [
    get("/plan", ANYONE),
    get("/plan/earlier", ANYONE),
    get("/plan/tasks/{plan_task}", ANYONE),
    get("/api/v1/plan", ANYONE),
    patch("/api/v1/plan", ANYONE, {"minutes_per_day": 45}),
    patch("/api/v1/plan/tasks/{plan_task}", HERS_ALONE, {"done": True}),
    get("/api/v1/plan/tasks/{plan_task}/cards", HERS_ALONE),
    get("/api/v1/plan/routines", ANYONE),
    post("/api/v1/plan/routines", ANYONE, {"title": "Listen"}),
    delete("/api/v1/plan/routines/{routine}", HERS_ALONE),
    get("/api/v1/plan/backlog", ANYONE),
    post("/api/v1/plan/backlog", ANYONE),
    get("/api/v1/plan/pause", ANYONE),
    post("/api/v1/plan/pause", ANYONE, {"last_day": "2027-03-03"}, owner=400),
    delete("/api/v1/plan/pause", ANYONE, ok=400, owner=OK),
    get("/api/v1/exams", ANYONE),
    put("/api/v1/books/{deck}/exam", READER, {"day": "2027-06-01"}),
    get("/week", ANYONE),
    get("/week/evidence?area={area}", HERS_ALONE),
    get("/api/v1/week", ANYONE),
    post("/api/v1/week/preview", ANYONE, HISTORY),
    post("/api/v1/week/accept", ANYONE, {}),
]
