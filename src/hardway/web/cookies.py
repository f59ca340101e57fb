"""The cookie that holds a browser's login."""

from urllib.parse import urlsplit

from fastapi import Request, Response

from hardway.base.network import is_loopback

COOKIE = "hardway_login"

_LONGEST_SECONDS = 400 * 24 * 3600  # what browsers allow; the database says when a login ends
# In order, since each browser also claims to be those after it.
_BROWSERS = {
    "Edg": "Edge",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Mac OS": "Mac",
    "Linux": "Linux",
}


def read(request: Request) -> str:
    return request.cookies.get(COOKIE, "")


def write(request: Request, response: Response, secret: str) -> None:
    _set(request, response, secret, _LONGEST_SECONDS)


def clear(request: Request, response: Response) -> None:
    _set(request, response, "", 0)
    response.headers["Clear-Site-Data"] = '"cache"'  # media is cached for good


def _set(request: Request, response: Response, value: str, seconds: int) -> None:
    # Lax, since a link in a reminder must arrive logged in. Writes check their origin besides.
    response.set_cookie(
        COOKIE, value, seconds, secure=_is_secure(request), httponly=True, samesite="lax"
    )


def _is_secure(request: Request) -> bool:
    """Behind a proxy this server sees plain HTTP, so the public address decides."""
    origin = urlsplit(request.headers.get("origin", ""))
    if origin.scheme == "http" and is_loopback(origin.hostname or ""):
        return False  # the server's own machine, going around the proxy
    return request.url.scheme == "https" or request.app.state.reach.url.startswith("https:")


def browser_name(request: Request) -> str:
    """Such as "Safari, iPhone": enough for someone to tell their logins apart."""
    agent = request.headers.get("user-agent", "")
    found = (
        next((name for sign, name in signs.items() if sign in agent), "")
        for signs in (_BROWSERS, _SYSTEMS)
    )
    return ", ".join(filter(None, found))
