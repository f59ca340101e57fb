import asyncio
import json
import logging

import httpx

from hardway.storage import Store
from hardway.web import logs
from hardway.web.app import create_app

PROXYS_ID = "0f8fad5b-d9cb-469f-a165-70867728950e"


def lines(caplog):
    return [json.loads(logs.JsonLine().format(record)) for record in caplog.records]


def test_a_bug_is_logged_by_its_place_and_never_by_its_message(caplog, hardway):
    owner = {"Authorization": f"Bearer {hardway.json('token', 'add', 'test')['token']}"}

    async def ask(app, request_id):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), headers=owner) as client:
            await client.get("http://localhost/bug/private", headers={"X-Request-Id": request_id})

    with Store() as store:
        app = create_app(store)
        app.get("/bug/{text}")(lambda text: int(text))
        for request_id in (PROXYS_ID, "private"):
            asyncio.run(ask(logs.RequestLog(app), request_id))

    first, second = lines(caplog)
    assert (first["status"], first["error"], first["route"]) == (500, "ValueError", "/bug/{text}")
    assert (first["request_id"], "test_logs.py" in first["traceback"][-1]) == (PROXYS_ID, True)
    assert "private" not in json.dumps([first, second])


def test_a_librarys_warning_does_not_quote_the_file_that_it_read(caplog):
    logging.getLogger("pypdf").warning("Odd text: private")
    assert lines(caplog)[0]["event"].startswith("pypdf, line ")
