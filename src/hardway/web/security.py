"""Keeping other sites out, and the headers that every reply carries.

Another site open in the same browser could point its own name at this server, which the Host check
stops, or post here, which the origin check stops. Who is asking is for `admission` to say.
"""

import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hardway.base.errors import ForbiddenError, HardwayError
from hardway.base.network import is_address, is_loopback
from hardway.web import failures
from hardway.web.reach import Reach, host_name

_POLICY = "; ".join(
    [
        "default-src 'none'",
        *(
            f"{kind}-src 'self'"
            for kind in ("script", "style", "font", "connect", "img", "media", "manifest", "worker")
        ),
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
_LEFT_BY_PROXIES = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class OwnSiteOnly:
    def __init__(self, app: ASGIApp, reach: Reach) -> None:
        self.app = app
        self.reach = reach
        machine = socket.gethostname().lower()
        self.names = {urlsplit(reach.url).hostname, machine, f"{machine.partition('.')[0]}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = failures.refusal(Request(scope), refusal) if refusal else self.app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> HardwayError | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        name = host_name(host)
        if not self.reach.is_shared:
            if not (is_loopback(name) and _is_from_this_machine(scope, headers)):
                return HardwayError("Hardway answers only at localhost or 127.0.0.1.")
        elif not (is_loopback(name) or is_address(name) or name in self.names):
            return HardwayError("Hardway does not know this name; start it with --url.")
        # Programs send neither header; browsers always send at least one with a write.
        own_origins = (None, f"{scope['scheme']}://{host}", self.reach.url or None)
        fetched_from = headers.get("sec-fetch-site", "none")
        own = headers.get("origin") in own_origins and fetched_from in ("same-origin", "none")
        if not own and scope["method"] not in ("GET", "HEAD"):
            return ForbiddenError("Hardway does not accept changes from another site.")
        return None


def _is_from_this_machine(scope: Scope, headers: Headers) -> bool:
    peer, _port = scope.get("client") or ("", 0)
    return is_loopback(peer) and not any(name in headers for name in _LEFT_BY_PROXIES)
