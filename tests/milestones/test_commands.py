"""A milestone from the command line."""

from datetime import date

from hardway.accounts import local_session
from hardway.lessons import capture
from tests.milestones.register import act, add_lesson, add_milestone


def test_today_lists_what_waits_for_a_project_lead(hardway):
    with local_session() as session:
        add_lesson(session, title="Ramps")
        add_lesson(session, title="Lifts")
        assert hardway("today").stdout == "Nothing needs you today.\n"
        add_milestone(session, title="Route")
        act(session, status="planned", owner="Surveyor", due=date(2027, 1, 4))
    told = " ".join(hardway("today").stdout.split())
    assert "2027-03-10 Route 1" in told
    assert "L01 Ramps Surveyor planned, overdue" in told
    assert "Log a mistake" not in told
    today = hardway.json("today")
    assert [each["unreviewed"] for each in today["milestones"]] == [1]
    assert [(each["milestone"], each["ref"]) for each in today["actions"]] == [(1, "L01")]


def test_a_lesson_without_a_stage_says_why_no_queue_has_it(hardway):
    hardway("source", "add", "--text", "The ramp was steep.")
    added = hardway("lesson", "add", "--cite", "1:1", "--text", "Ramps tilt.", "--tags", "access")
    assert "`hardway lesson revise L01 --stage STAGE`" in added.stdout
    named = ["--project", "Station", "--title", "Route", "--date", "2027-03-10"]
    added = hardway("milestone", "add", *named, "--stage", "options", "--tags", "access, signs")
    assert "1 lesson tagged “access” with no stage" in added.stdout
    assert "signs" not in added.stdout
    hardway("lesson", "bulk", "--tag", "access", "--stage", "-", "--set-stage", "options")
    assert [each["ref"] for each in hardway.json("milestone", "queue", 1)] == ["L01"]


def test_the_gate_opens_and_shuts_again(hardway, tmp_path):
    with local_session() as session:
        add_lesson(session, title="Ramps")
        add_lesson(session, "Hired lifts fail.", stage="")
    described = ["--stage", "options", "--tags", "access", "--description", "Hire a lift?"]
    named = ["--project", "Station", "--title", "Route", "--date", "2027-03-10"]
    assert hardway.json("milestone", "add", *named, *described)["queued"] == 1
    assert hardway.json("milestone", "suggest", 1)[0]["matched"] == ["Hire", "lift"]
    assert "1 of 1" in hardway("milestone", "check", 1, code=1).stderr

    hardway("milestone", "act", 1, "L01", "acted", "--reason", "Walked it.")
    hardway("milestone", "synthesis", 1, "--author", "Sponsor", "--claim", "L01", "1:1", "Walk.")
    assert hardway.json("milestone", "check", 1)["ok"]
    with local_session() as session:
        capture.revise(session, "L01", text="Ramps slip.")
    assert "now: Ramps slip." in hardway("milestone", "check", 1, code=1).stdout
    assert "withheld" in hardway("milestone", "show", 1).stdout

    hardway("milestone", "reaffirm", 1, "L01")
    [row] = hardway.json("milestone", "queue", 1)
    assert row.items() >= {"id": 1, "ref": "L01", "rank": 1, "score": 3, "state": "current"}.items()
    hardway("milestone", "ics", 1, "-o", tmp_path / "review.ics")
    assert b"\r\nDTSTART;VALUE=DATE:20270310\r\n" in (tmp_path / "review.ics").read_bytes()
    assert "## 1. L01 Ramps\n" in hardway("milestone", "brief", 1).stdout


def plan_an_action():
    with local_session() as session:
        add_lesson(session, title="Ramps")
        add_milestone(session, title="Route")
        act(session, status="planned", owner="Surveyor", due=date(2027, 3, 4))


def test_a_cleared_due_date_leaves_the_brief(hardway, client):
    def due_after(**values):
        decided = {"status": "dismissed", "reason": "Not ours."} | values
        client.post("/api/v1/milestones/1/actions/L01", json=decided).raise_for_status()
        return "2027-03-04" in client.get("/api/v1/milestones/1/brief.md").text

    plan_an_action()
    assert [due_after(), due_after(due=None), due_after(due="2027-03-04")] == [True, False, True]
    acted = hardway.json("milestone", "act", 1, "L01", "acted", "--reason", "Done.", "--no-due")
    assert acted["due"] is None


def test_deleting_a_lesson_or_its_project_names_the_open_action(hardway, client):
    plan_an_action()
    told = (
        "1 open action left the brief and the calendar: L01 for “Route” (Surveyor, due 2027-03-04)."
    )
    for command in (["rm", "L01"], ["book", "rm", "Station"]):
        assert told in hardway(*command).stdout
        hardway("undo")
    for method, path, body in [
        ("DELETE", "entries/1", None),
        ("POST", "entries/bulk", {"action": "delete", "ids": [1]}),
        ("DELETE", "books/1", None),
    ]:
        reply = client.request(method, f"/api/v1/{path}", json=body).json()
        assert (reply["notice"], reply["open_actions"][0]["due"]) == (told, "2027-03-04")
        client.post("/api/v1/undo", json={}).raise_for_status()
    with local_session() as session:
        act(session)
    assert client.delete("/api/v1/entries/1").json() == {
        "deleted": 1,
        "open_actions": [],
        "notice": None,
    }
