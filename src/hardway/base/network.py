"""Telling this machine from others, and making a request that goes nowhere else."""

from ipaddress import ip_address
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from urllib.request import BaseHandler, OpenerDirector


def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or (is_address(host) and ip_address(host).is_loopback)


def opener_without_redirects(*handlers: "BaseHandler") -> "OpenerDirector":
    """urllib would pass a token on to wherever a redirect leads."""
    from urllib import request  # slow to import, and most callers only ask about a host

    class NoRedirects(request.HTTPRedirectHandler):
        def redirect_request(self, *_: object, **__: object) -> None:
            return None

    return request.build_opener(*handlers, NoRedirects)
