"""Posting to the operator's webhook. Its address is a secret, so no error repeats it."""

import base64
import html
import json
import os
import re
import ssl
import time
from contextlib import suppress

from hardway import __version__
from hardway.base import mail
from hardway.base.mail import RefusedError, SendingError
from hardway.base.reasons import with_reason

_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(/[!-~]*)?", re.ASCII)
_NTFY_BYTES = 4000  # from 4,096, ntfy turns a message into an attachment
_WORTH_REPEATING = (408, 429)
_LONGEST_REPLY = 10_000  # bytes that are read
# Slack's web API, WeCom, DingTalk and Feishu refuse with status 200.
_REFUSED_INSIDE = re.compile(
    r'"ok"\s*:\s*false|"errcode"\s*:\s*-?[1-9]|"code"\s*:\s*[1-9]\d{3}|"error"\s*:\s*("[^"]|\{\s*")'
)


def configured() -> bool:
    return bool(_variable("URL"))


def post(subject: str, text: str) -> None:
    url, token = _variable("URL"), _variable("TOKEN")
    if not _ADDRESS.fullmatch(url):
        raise SendingError(
            "HARDWAY_WEBHOOK_URL must be an http or https address, with no login in it."
        )
    if not re.fullmatch(r"[!-~]*", token):
        raise SendingError("HARDWAY_WEBHOOK_TOKEN holds characters that no token has.")
    shape = {"slack": _for_slack, "ntfy": _for_ntfy}.get(_variable("FORMAT").lower() or "slack")
    if shape is None:
        raise SendingError("HARDWAY_WEBHOOK_FORMAT must be slack or ntfy.")
    body, headers = shape(mail.header_text(subject), text)
    headers["User-Agent"] = f"Hardway/{__version__}"
    if token:
        headers["Authorization"] = f"Bearer {token}"
    status, said = _exchange(url, body, headers)
    if status >= 300 or _REFUSED_INSIDE.search(said):
        *parts, last = re.split(r"[/?&=]", url.rstrip("/").split("://")[1])
        # Not the short parts, such as `services`: errors use those words too.
        secrets = [token, last, *(part for part in parts[1:] if len(part) > 8)]
        raise with_reason(_answered(status), said, secrets)


def _exchange(url: str, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
    """The status, and the start of the reply. No redirect is followed."""
    import httpx2  # slow to import, and most servers have no webhook

    reply, deadline = b"", time.monotonic() + mail.TIMEOUT_SECONDS
    try:
        with httpx2.stream(
            "POST",
            url,
            content=body,
            headers=headers | {"Accept-Encoding": "identity"},
            timeout=mail.TIMEOUT_SECONDS,
            follow_redirects=False,
            verify=ssl.create_default_context(),
        ) as response:
            with suppress(httpx2.HTTPError):  # the status stands, and a 200 must not be sent twice
                for chunk in response.iter_raw():
                    reply += chunk
                    if len(reply) > _LONGEST_REPLY or time.monotonic() > deadline:
                        break
            return response.status_code, reply[:_LONGEST_REPLY].decode(errors="replace")
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, ImportError) as error:
        # Only a failure to connect is sure to quote neither the address nor a proxy's password.
        cause = str(error) if isinstance(error, httpx2.ConnectError) else type(error).__name__
        raise SendingError("The webhook cannot be reached: {cause}.", cause=cause) from None


def _for_slack(subject: str, text: str) -> tuple[bytes, dict[str, str]]:
    """Slack reads `<…>` as a mention or a link, even with its formatting off."""
    message = {
        "text": html.escape(f"{subject}\n\n{text}", quote=False),
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }
    return json.dumps(message).encode(), {"Content-Type": "application/json"}


def _for_ntfy(subject: str, text: str) -> tuple[bytes, dict[str, str]]:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Title": _encoded_word(subject)}
    if link := mail.link("/"):
        headers["Click"] = link if link.isascii() else _encoded_word(link)
    body = text.encode()
    if len(body) > _NTFY_BYTES:
        body = f"{body[:_NTFY_BYTES].decode(errors='ignore')}…".encode()
    return body, headers


def _encoded_word(text: str) -> str:
    """RFC 2047, which ntfy reads in any header."""
    return f"=?UTF-8?B?{base64.b64encode(text.encode()).decode()}?="


def _answered(status: int) -> SendingError:
    if status < 300:
        return RefusedError("The webhook refused the message.")
    if status < 400:
        return RefusedError(
            "The webhook redirects, which is never followed; set HARDWAY_WEBHOOK_URL to its final address."
        )
    if status < 500 and status not in _WORTH_REPEATING:
        return RefusedError("The webhook refused the message with status {status}.", status=status)
    return SendingError("The webhook answered with status {status}.", status=status)


def _variable(name: str) -> str:
    return os.environ.get(f"HARDWAY_WEBHOOK_{name}", "").strip()
