"""What an outside service said when it refused us, made fit to show: short, plain and keyless."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase

E = TypeVar("E", bound=HardwayError)

_LONGEST = 300  # characters
_RUN = 4  # characters of a secret; services quote a key's two ends
# Where JSON errors mostly keep their words. OpenRouter has its provider's in `metadata.raw`.
_FIELDS = ("error", "errors", "message", "detail", "msg", "errmsg", "metadata", "raw")


def with_reason(error: E, said: str, secrets: Iterable[str]) -> E:
    """Our advice, then the service's own words if there are any. `said` is text or JSON."""
    printable = "".join(c if c.isprintable() else " " for c in _message(said)[: 10 * _LONGEST])
    reason = " ".join(printable.split())
    for secret in filter(None, secrets):
        reason = _without(secret, reason)
    if len(reason) > _LONGEST:
        reason = f"{reason[:_LONGEST]}…"
    if not reason:
        return error
    return type(error)(Phrase("{advice} It said: “{reason}”"), advice=error, reason=reason)


def _message(said: object) -> str:
    if isinstance(said, str):
        with suppress(ValueError, RecursionError):
            return _message(json.loads(said))
        if said.lstrip().startswith("<"):  # a proxy's page
            return "".join(re.findall(r"(?i)<title>([^<]*)", said)[:1])
        return said
    if isinstance(said, dict):
        return _message([said.get(name) for name in _FIELDS]) or _message([*said.values()])
    if isinstance(said, list):
        return ": ".join(dict.fromkeys(filter(None, map(_message, said))))
    return ""


def _without(secret: str, text: str) -> str:
    """Leaves out each word that holds a run of the secret, since keys are quoted half masked.
    A word of letters alone must match as a whole, or `sk-proj-…` would hide "project"."""
    runs = {secret[at : at + _RUN] for at in range(max(len(secret) - _RUN + 1, 1))}

    def shown(word: str) -> str:
        bare = word.strip(".,:;!?'\"()")
        is_ordinary = bare.isalpha() and bare not in secret and secret not in bare
        return word if is_ordinary or not any(run in word for run in runs) else "…"

    return re.sub(r"[!-~]+", lambda word: shown(word[0]), text)
