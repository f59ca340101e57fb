"""Whatever goes wrong under /api, the reply is `{"error": {code, message}}`."""

import pytest

from hardway.base.limits import MAX_REQUEST_BYTES

JSON = {"Content-Type": "application/json"}


def error_of(response):
    [(name, error)] = response.json().items()
    assert (name, list(error)) == ("error", ["code", "message"])
    return response.status_code, error["code"], error["message"]


def test_requests_that_reach_no_route(team):
    client = team.client(team.operator)
    for response, expected in [
        (team.stranger().get("/api/v1/books"), (401, "login_needed")),
        (client.get("/api/v1/books", headers={"Host": "elsewhere.invalid"}), (400, "invalid")),
        (client.post("/api/v1/undo", headers={"Sec-Fetch-Site": "cross-site"}), (403, "forbidden")),
        (client.get("/api/v1/nothing"), (404, "not_found")),
        (client.get("/api/v2/books"), (404, "not_found")),
        (client.put("/api/v1/books"), (405, "wrong_method")),
    ]:
        assert error_of(response)[:2] == expected


def test_a_body_that_cannot_be_read_names_its_fault(client):
    for body, cause in [
        (b'{"name": \n oops}', "line 2, column 2"),
        (b'{"name": "\xff"}', "UTF-8"),
        (b"[" * 100, "JSON"),
        (b"[" * 100 + b"]" * 100, "nested"),
        (b"[" * 100_000, "nested"),
        (b'{"retention": NaN}', "number"),
        (b'{"retention": 1e999}', "number"),
        (b'{"new_per_day": 9223372036854775808}', "number"),
        (b'{"new_per_day": %s}' % (b"9" * 5000), "number"),
        (b"[]", "body"),
    ]:
        status, code, message = error_of(
            client.patch("/api/v1/books/1", content=body, headers=JSON)
        )
        assert (status, code) == (422, "invalid")
        assert cause in message


@pytest.mark.parametrize("declared", [True, False])
def test_a_body_can_be_too_large(client, declared):
    body = b" " * (MAX_REQUEST_BYTES + 1)
    response = client.post(
        "/api/v1/books", content=body if declared else iter([body]), headers=JSON
    )
    assert error_of(response) == (413, "too_large", "This request can be 32 MB at most.")


def test_characters_that_no_database_holds_are_replaced(database, client):
    added = client.post("/api/v1/books", content=rb'{"name": "a\u0000b\ud800"}', headers=JSON)
    assert added.json()["name"] == "a\ufffdb\ufffd"
