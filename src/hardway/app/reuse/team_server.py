"""Reading from a team's Hardway server. Nothing that it sends is taken on trust."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit

from hardway.base.errors import HardwayError
from hardway.base.limits import MAX_TEXT_BYTES
from hardway.base.network import is_loopback, opener_without_redirects

_PAGE_SIZE = 1000
_MOST_ROWS = 100_000
_PATIENCE_SECONDS = 60


def address(given: str) -> str:
    """The server's own address, from that or from its API's."""
    with suppress(ValueError):
        parts = urlsplit(given.strip())
        extra = parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not extra:
            path = parts.path.rstrip("/").removesuffix("/api/v1")
            return f"{parts.scheme}://{parts.netloc.lower()}{path}"
    # It is not quoted, since it may hold a password.
    raise HardwayError("Give the server's address alone, such as https://hardway.example.org.")


def travels_in_clear(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "http" and not is_loopback(parts.hostname or "")


class TeamServer:
    def __init__(self, url: str, token: str) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise HardwayError("That is not an API token; copy it again, with nothing around it.")
        self.url = url
        self._headers = {"Authorization": f"Bearer {token}", "Accept-Language": "en"}
        # A proxy can read plain HTTP, and has a loopback of its own.
        direct = url.startswith("http:") or is_loopback(urlsplit(url).hostname or "")
        proxies = request.ProxyHandler({} if direct else None)
        self._opener = opener_without_redirects(proxies)

    def listed(self, path: str, **query: object) -> Iterator[dict[str, Any]]:
        """Every page of a list. The next address is made here, never taken from the server."""
        for offset in range(0, _MOST_ROWS, _PAGE_SIZE):
            asked = urlencode(query | {"limit": _PAGE_SIZE, "offset": offset}, doseq=True)
            rows, goes_on = self._page(f"{self.url}/api/v1{path}?{asked}")
            yield from rows
            if not goes_on:
                return
        raise HardwayError(
            "The server lists over {limit:,} lessons; choose some with --book.", limit=_MOST_ROWS
        )

    def unexpected(self) -> HardwayError:
        return HardwayError("{url} did not answer as a Hardway server does.", url=self.url)

    def _page(self, url: str) -> tuple[list[dict[str, Any]], bool]:
        try:
            asked = request.Request(url, headers=self._headers)
            with self._opener.open(asked, timeout=_PATIENCE_SECONDS) as reply:
                rows = json.loads(reply.read(MAX_TEXT_BYTES))
                goes_on = 'rel="next"' in reply.headers.get("Link", "")
        except HTTPError as error:
            with error:
                raise self._refused(error.code) from None
        except OSError as error:
            cause = getattr(error, "reason", error)
            raise HardwayError(
                "{url} cannot be reached: {cause}.", url=self.url, cause=cause
            ) from None
        except (HTTPException, ValueError, RecursionError):
            raise self.unexpected() from None
        if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            raise self.unexpected()
        return rows, goes_on

    def _refused(self, status: int) -> HardwayError:
        if status == 401:
            return HardwayError("{url} refused the token; make a new one there.", url=self.url)
        if 300 <= status < 400:
            return HardwayError(
                "{url} redirects elsewhere, and the token was not sent on; give the final address.",
                url=self.url,
            )
        return HardwayError("{url} answered with status {status}.", url=self.url, status=status)
