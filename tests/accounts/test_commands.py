"""`serve`, `user`, `token` and `device`, as real processes."""

import re
import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
import segno

from hardway.accounts import location
from hardway.base.errors import HardwayError
from hardway.storage import Store
from hardway.web import startup
from hardway.web.reach import Reach
from tests.accounts.conftest import PASSWORD, bearer, log_in, secret_of, who


@contextmanager
def served(*flags, until):
    """What `serve` printed, up to the line that holds `until`."""
    command = [sys.executable, "-m", "hardway", "serve", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(
        [*command, "--no-open", *flags], stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            printed = ""
            while until not in printed and (line := server.stdout.readline()):
                printed += line
            yield printed
        finally:
            server.terminate()


def modules_of(printed):
    """The dark squares of a code that is drawn, light on dark, in half blocks."""
    lines = [line for line in printed.splitlines() if "█" in line]
    rows = [[c not in light for c in line] for line in lines for light in ("█▀", "█▄")]
    return [row[4:-4] for row in rows[4 : len(lines[0]) - 4]]


def test_the_first_user_takes_over_the_store(hardway):
    hardway("card", "add", "--book", "Spanish", "--front", "perro", "--back", "dog")
    assert "hardway user add" in hardway("serve", "--team", code=1).stderr
    hardway("user", "add", "Olive", "--password", stdin="short\n", code=1)
    olive = hardway.json("user", "add", "Olive", "--password", stdin=f"{PASSWORD}\n")
    assert (olive["id"], olive["operator"], olive["state"]) == (1, True, "active")
    with served("--team", until="logs in") as printed:
        site = re.search(r"http\S+", printed)[0]
        link = hardway.json("user", "add", "Ana")["link"]
        assert link.startswith(f"{site}join#")
        token = hardway("token", "add", "sync", "--user", "ana").stdout.strip()
        with httpx.Client(base_url=site, trust_env=False) as client:
            assert who(client) is None
            log_in(client, "Olive")
            assert "Spanish" in client.get("/api/v1/books").text
            client.headers.update(bearer(token))
            assert (who(client), client.get("/api/v1/books").json()) == ("Ana", [])
            hardway("user", "disable", "Ana")
            assert who(client) is None
    assert [each["state"] for each in hardway.json("user", "list")] == ["disabled", "active"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl to make a certificate")
def test_a_phone_pairs_once_over_https_and_is_revoked(hardway):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem"
    names = "-out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{make} {names}".split(), check=True, capture_output=True)
    assert "its own key" in hardway("serve", "--cert", "cert.pem", code=1).stderr
    with served("--lan", "--cert", "cert.pem", "--key", "key.pem", until="works once") as printed:
        site, _own, link = re.findall(r"https\S+", printed)
        assert modules_of(printed) == [list(map(bool, row)) for row in segno.make_qr(link).matrix]
        trust = ssl.create_default_context(cafile="cert.pem")
        with httpx.Client(base_url=site, verify=trust, trust_env=False) as phone:
            assert "not paired" in phone.get("/", follow_redirects=True).text
            body = {"secret": secret_of(link), "label": "Pixel"}
            assert "Secure" in phone.post("/api/v1/login/pair", json=body).headers["set-cookie"]
            assert phone.post("/api/v1/login/pair", json=body).status_code == 404
            assert phone.post("/api/v1/books", json={"name": "Spanish"}).status_code == 201
            for path in ("backups", "account/pairings", "account/feeds"):
                assert phone.post(f"/api/v1/{path}", json={}).status_code == 403
            [device] = hardway.json("device", "list")
            assert hardway("device", "revoke", device["id"]).stdout == "Revoked Pixel.\n"
            assert who(phone) is None


def test_a_public_address_is_written_as_browsers_write_it():
    assert location.public_url("HTTPS://Learn.Example.org:443/") == "https://learn.example.org"
    assert location.public_url("http://[::1]:80") == "http://[::1]"
    for wrong in ("learn.example.org", "https://example.org/hardway", "http://a:b", "ftp://a"):
        with pytest.raises(HardwayError, match="public address"):
            location.public_url(wrong)


def test_the_code_names_the_home_network_before_a_virtual_one(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "tun0": "10.8.0.2", "wlan0": "10.9.0.5"}
    adapters = [SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=a)]) for n, a in found.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8437))
    reach, printed = startup.located(Reach(lan=True), listener, secure=False), []
    with Store() as store:
        own = startup.greet(store, reach, listener, printed.append)
    assert own.startswith("http://127.0.0.1:8437/pair#")
    assert "or open http://10.9.0.5:8437/pair#" in "".join(printed)
    assert "plain HTTP" in printed[1]
