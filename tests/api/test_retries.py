"""A write with an `Idempotency-Key` happens once, whichever server it reaches and however often."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import httpx
import pytest

from hardway.accounts import Session
from hardway.storage import Store, replies
from hardway.study.mistakes import capture
from tests.support.samples import add_card, picture
from tests.support.serving import client_of, serving

MISTAKE = {"subject": "Maths", "title": "3/4 + 1/6", "mistake": "4/10", "answer": "11/12"}
KEY = {"Idempotency-Key": "one"}


def times_wrong(client):
    return [entry["times_wrong"] for entry in client.get("/api/v1/mistakes").json()]


def test_a_retry_gets_the_first_reply_and_its_undo(database, client):
    first = client.post("/api/v1/mistakes", json=MISTAKE, headers=KEY)
    again = client.post("/api/v1/mistakes", json=dict(reversed(MISTAKE.items())), headers=KEY)

    assert (again.status_code, again.json()) == (201, first.json())
    assert again.headers["Hardway-Operation"] == first.headers["Hardway-Operation"]
    assert [each.headers.get("Idempotent-Replayed") for each in (first, again)] == [None, "true"]
    assert times_wrong(client) == [1]


def test_a_retried_undo_goes_back_one_step(session, client):
    add_card(session, "uno")
    add_card(session, "dos")
    for _ in range(2):
        assert client.post("/api/v1/undo", headers=KEY).status_code == 200
    assert [entry["front"] for entry in client.get("/api/v1/entries").json()] == ["uno"]


def test_a_key_belongs_to_one_request(client):
    client.post("/api/v1/mistakes", json=MISTAKE, headers=KEY)
    for other in [
        client.post("/api/v1/mistakes", json=MISTAKE | {"title": "1 + 1"}, headers=KEY),
        client.delete("/api/v1/entries/1", headers=KEY),
    ]:
        assert other.status_code == 422
        assert "another request" in other.json()["error"]["message"]
    assert times_wrong(client) == [1]


def test_an_upload_is_known_by_its_content(client):
    def upload(colour):
        return client.post("/api/v1/media", files={"file": picture(colour=colour)}, headers=KEY)

    assert [upload(colour).status_code for colour in ("red", "red", "blue")] == [201, 201, 422]


def test_a_refusal_leaves_its_key_free(client):
    assert client.post("/api/v1/mistakes", json={}, headers=KEY).status_code == 400
    assert client.post("/api/v1/mistakes", json=MISTAKE, headers=KEY).status_code == 201


def test_keys_are_each_users_own_and_expire(team, monkeypatch):
    olive, ben = team.client(team.operator), team.client(team.add("Ben"))
    for client, name in [(olive, "French"), (ben, "German")]:
        assert client.post("/api/v1/books", json={"name": name}, headers=KEY).json()["name"] == name

    monkeypatch.setenv("HARDWAY_NOW", "2027-03-09T12:00:00Z")
    ben.post("/api/v1/books", json={"name": "Dutch"}, headers={"Idempotency-Key": "two"})
    assert ben.post("/api/v1/books", json={"name": "Irish"}, headers=KEY).status_code == 201


def test_a_write_whose_reply_cannot_be_kept_is_not_kept(database, client, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(replies.json_text, "dumps", lambda reply: 1 / 0)
        failed = client.post(
            "/api/v1/mistakes", json=MISTAKE, headers=KEY | {"Connection": "close"}
        )
    assert (failed.status_code, failed.json()["error"]["code"]) == (500, "internal")
    assert times_wrong(client) == []


def test_two_servers_that_race_on_a_key_write_once(database, client, monkeypatch):
    both_found_no_reply, log = Barrier(2, timeout=30), capture.log

    def log_together(*args):
        both_found_no_reply.wait()
        return log(*args)

    def send(site):
        with client_of(site) as own:
            return own.post("/api/v1/mistakes", json=MISTAKE, headers=KEY)

    monkeypatch.setattr(capture, "log", log_together)
    with Store() as store, serving(store) as second, ThreadPoolExecutor() as pool:
        # An app builds its routes at its first request, which two in one process cannot do at once.
        for site in (client.base_url, second):
            client.get(httpx.URL(site).join("/api/v1/nothing"))
        one, other = pool.map(send, [client.base_url, second])
    assert (one.status_code, one.json()) == (201, other.json())
    assert times_wrong(client) == [1]


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_an_answer_with_a_key_does_not_wait_for_another_learner(database, client):
    with Store() as store, store.connect() as db:
        add_card(Session(db))
        with db.transaction(only_user=2):
            answer = {"card": "1-1", "grade": "good"}
            assert client.post("/api/v1/answers", json=answer, headers=KEY, timeout=10).is_success
        assert db.value("SELECT count(*) FROM replies") == 1
