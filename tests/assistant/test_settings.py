"""Setting the model up, and keeping its key."""

import stat
import zipfile
from dataclasses import replace

import pytest

from hardway.assistant import settings, trial
from hardway.base.errors import ForbiddenError, HardwayError
from tests.assistant.stub import KEY, error, running


def test_it_is_off_until_it_is_set_up(local, log, client):
    log(local)
    refused = client.post("/api/v1/mistakes/1/drafts/explanation", json={})
    assert "No model is set up" in refused.json()["error"]["message"]
    for path in ["/", "/mistakes/1", "/mistakes/new", "/mistakes/sheet", "/study?review=1&ids=1"]:
        assert "model" not in client.get(path).raise_for_status().text.lower(), path
    assert client.get("/settings").text.count("/settings/model") == 1


def test_only_the_operator_may_set_see_or_test_it(local, stub):
    settings.change(local, url=stub.url, name="tiny")
    local.user = replace(local.user, is_operator=0)
    for act in (settings.change, settings.status, settings.turn_off, trial.request):
        with pytest.raises(ForbiddenError):
            act(local)


def test_the_key_does_not_follow_to_another_address(client, stub):
    def change_and_test(**values):
        client.patch("/api/v1/model", json=values).raise_for_status()
        client.post("/api/v1/model/test", json={}).raise_for_status()

    with running() as other:
        stub.says({"ready": True})
        other.says({"ready": True})
        change_and_test(url=stub.url, name="tiny", key=KEY)
        change_and_test(url=f"{stub.url}/", name="large")
        change_and_test(url=other.url)
        assert (stub.keys, other.keys) == ([f"Bearer {KEY}"] * 2, [None])

        stale = client.post("/api/v1/model/test", json={"host": stub.host})
        assert (stale.status_code, len(other.bodies)) == (409, 1)


def test_the_environment_and_the_file_never_mix(local, stub, monkeypatch):
    settings.change(local, url=stub.url, name="filed", key=KEY)
    monkeypatch.setenv("HARDWAY_MODEL_KEY", "another")
    assert settings.required().key == KEY

    monkeypatch.delenv("HARDWAY_MODEL_KEY")
    monkeypatch.setenv("HARDWAY_MODEL_URL", f"http://{stub.host}")
    monkeypatch.setenv("HARDWAY_MODEL_NAME", "shared")
    monkeypatch.setenv("HARDWAY_MODEL_VISION", "1")
    assert settings.required() == settings.Model(stub.url, "shared", key="", vision=True)
    with pytest.raises(HardwayError, match="in the environment"):
        settings.change(local, name="other")
    monkeypatch.setenv("HARDWAY_MODEL_TIMEOUT", "soon")
    with pytest.raises(HardwayError, match="HARDWAY_MODEL_TIMEOUT must be a whole number"):
        settings.required()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"url": KEY}, "Give the server’s address"),
        ({"url": "http://a..localhost"}, "Give the server’s address"),
        ({"url": "file:///model"}, "Give the server’s address"),
        ({"url": "http://localhost:port"}, "Give the server’s address"),
        ({"url": f"http://me:{KEY}@localhost/v1"}, "cannot hold a password"),
        ({"url": f"http://localhost/v1?key={KEY}"}, "cannot hold a password"),
        ({"name": " "}, "Give the model’s name"),
        ({"key": f"{KEY}\nX: y"}, "paste it again"),
        ({"timeout": 0}, "time-out must be"),
        ({"context": 100}, "context must be"),
    ],
)
def test_bad_settings_are_refused_and_change_nothing(local, values, message):
    settings.change(local, url="http://localhost/v1", name="tiny")
    before = settings.current()
    with pytest.raises(HardwayError, match=message) as raised:
        settings.change(local, **values)
    assert KEY not in str(raised.value)
    assert settings.current() == before


def test_damaged_settings_break_no_page_and_can_be_replaced(client, home, stub):
    (home / "model.json").write_text(f'{{"key": "{KEY}')
    assert client.get("/mistakes/new").status_code == 200
    assert "cannot be read" in client.get("/settings/model").text
    assert client.patch("/api/v1/model", json={"url": stub.url, "name": "x"}).json()["configured"]


def test_the_key_is_in_one_private_file_and_nowhere_else(
    hardway, client, local, log, stub, home, tmp_path, caplog
):
    caplog.set_level("DEBUG")
    log(local)
    stub.will(error(401, f"Incorrect API key provided: {KEY}"))
    done = hardway("model", "set", "--url", stub.url, "--name", "tiny", "--ask-key", stdin=KEY)
    replies = [
        client.patch("/api/v1/model", json={"key": KEY}, headers={"Idempotency-Key": "1"}),
        client.patch("/api/v1/model", json={"key": KEY, "timeout": "soon"}),
        client.post("/api/v1/model/test", json={}),
        client.post("/api/v1/model/test", json={"preview": True}),
        client.get("/api/v1/model"),
        client.get("/settings/model"),
    ]
    assert stub.keys == [f"Bearer {KEY}"]
    shown = [done.stdout, done.stderr, caplog.text, repr(settings.current())]
    assert KEY not in "".join([*shown, *(reply.text for reply in replies)])

    def contents(path):
        if not zipfile.is_zipfile(path):
            return path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    hardway("backup", tmp_path / "backup")
    hardway("export", tmp_path / "all.hardway")
    files = [path for path in (*home.rglob("*"), *tmp_path.rglob("*")) if path.is_file()]
    assert [path.name for path in files if KEY.encode() in contents(path)] == ["model.json"]
    assert stat.S_IMODE((home / "model.json").stat().st_mode) == 0o600

    assert client.delete("/api/v1/model").json()["configured"] is False
    assert not (home / "model.json").exists()
