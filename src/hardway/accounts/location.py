"""The server's public address, which every link starts with."""

import os
from urllib.parse import urlsplit

from hardway.accounts import settings
from hardway.accounts.session import Session
from hardway.base.errors import HardwayError
from hardway.storage import Database

USUAL_PORT = 8437
_DEFAULT_PORTS = {"http": 80, "https": 443}


def public_url(given: str | None = None) -> str:
    """The given address or `HARDWAY_URL`, as a browser writes it in `Origin`; empty if neither."""
    url = (given or os.environ.get("HARDWAY_URL", "")).strip()
    if not url:
        return ""
    try:
        parts = urlsplit(url)
        beyond_the_host = parts.path.strip("/") or parts.query or parts.fragment or parts.username
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and not beyond_the_host:
            return origin(parts.scheme, parts.hostname.encode("idna").decode(), parts.port)
    except ValueError:
        pass
    raise HardwayError(
        "{url} cannot be the public address; give one with no path, such as https://learn.example.org.",
        url=url,
    )


def origin(scheme: str, host: str, port: int | None) -> str:
    host = f"[{host}]" if ":" in host else host
    usual = port in (None, _DEFAULT_PORTS[scheme])
    return f"{scheme}://{host}" if usual else f"{scheme}://{host}:{port}"


def remember_url(session: Session, url: str) -> None:
    settings.prefer(session, "served_at", url, undoable=False)


def known_url(db: Database, given: str | None = None) -> str:
    """For a command: the public address, or else where the server last ran."""
    usual = origin("http", "127.0.0.1", USUAL_PORT)
    return public_url(given) or settings.preference(Session(db), "served_at", usual)
