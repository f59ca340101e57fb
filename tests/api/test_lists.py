"""Lists page alike, and say what the commands say."""

from hardway.app.demo import sample
from hardway.collection import trash

SAME_AS = {
    "/books": "book list",
    "/entries": "list",
    "/mistakes?status=due": "mistake list --status due",
    "/due": "due",
    "/lessons": "lesson list",
    "/sources": "source list",
    "/milestones": "milestone list",
    "/milestones/1/queue": "milestone queue 1",
    "/milestones/1/actions": "milestone actions 1",
    "/plan/routines": "routine list",
    "/trash": "trash list",
}


def pages(client, address):
    while address:
        response = client.get(address)
        yield response.json()
        address = response.links.get("next", {}).get("url")


def test_following_the_links_gives_what_the_command_prints(session, client, run):
    sample.load(session)
    trash.delete(session, [50, 51, 52], back_up=False)
    trash.delete_book(session, 7)
    for path, command in SAME_AS.items():
        whole = run(command)
        size = max(1, len(whole) // 2)
        found = list(pages(client, f"/api/v1{path}{'&' if '?' in path else '?'}limit={size}"))
        assert len(found) > 1, path
        assert all(found), path
        assert [row for page in found for row in page] == whole, path


def test_reports_say_what_the_commands_say(client, run):
    run("demo")
    for path, command in {
        "/stats": "stats",
        "/stats?book=8": "stats --book 8",
        "/plan/pause": "pause",
        "/decks/starters": "card starter",
        "/milestones/1/check": "milestone check 1",
        "/milestones/2/suggestions?limit=2": "milestone suggest 2 --limit 2",
        "/recall?text=access&limit=3": "recall access --limit 3",
        "/week": "week",
    }.items():
        assert client.get(f"/api/v1{path}").json() == run(command), path


def test_revisions_and_changes_can_be_read_back(client, run):
    client.post("/api/v1/cards", json={"deck": "Dutch", "fields": {"Front": "kat", "Back": "cot"}})
    client.patch("/api/v1/cards/1", json={"fields": {"Back": "cat"}})
    revisions = client.get("/api/v1/entries/1/revisions").json()
    assert [(each["revision"], each["fields"]["Back"]) for each in revisions] == [
        (1, "cot"),
        (2, "cat"),
    ]

    client.post("/api/v1/sources", json={"text": "It rained.", "title": "Day", "project": "Web"})
    client.post("/api/v1/sources/1/versions", json={"text": "It snowed."})
    assert client.get("/api/v1/sources/1/changes").json() == run("source diff 1") != []

    client.patch("/api/v1/settings", json={"rollover_hour": 6, "theme": "dark"})
    assert client.get("/api/v1/settings").json() == run("settings") | {"theme": "dark"}

    client.put("/api/v1/books/1/exam", json={"day": "2027-04-01"})
    [exam] = client.get("/api/v1/exams").json()
    assert [exam] == run("exam")


def test_a_task_lists_the_cards_that_it_has_left(client, run):
    run("demo")
    address = "/api/v1/plan/tasks/mistakes-6/cards"
    first, *rest = client.get(address).json()
    answer = {"card": first["id"], "mode": first["mode"], "grade": "correct"}
    client.post("/api/v1/answers", json=answer)
    assert client.get(address).json() == rest != []


def test_another_apps_week_is_reviewed(client):
    task = {"area": "verbs", "completed": True, "self_rating": 2}
    days = [{"date": "2027-02-01", "tasks": [task, task | {"completed": False}]}]
    history = {"user_id": "u", "weekly_task_history": days, "weak_points": []}
    assert client.post("/api/v1/week/preview", json=history).json()["completion_rate"] == 0.5
