"""Which model to ask. It is kept outside the database, so no backup or export can hold its key."""

import json
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hardway.accounts import Session, access
from hardway.base.errors import ForbiddenError, HardwayError
from hardway.base.folders import data_folder, make_folder
from hardway.base.network import is_loopback

_URL_VARIABLE = "HARDWAY_MODEL_URL"
_VISIBLE_ASCII = re.compile(r"[!-~]*")


@dataclass(frozen=True)
class Model:
    url: str  # what comes before /chat/completions
    name: str
    key: str = field(default="", repr=False)
    vision: bool = False
    timeout: int = 120  # seconds for one request
    context: int = 4096  # tokens, for the request and its reply together
    everyone: bool = False  # whether those who are not operators may ask it

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname or "")


@dataclass(frozen=True)
class Status:
    configured: bool
    from_environment: bool


@dataclass(frozen=True)
class ModelStatus(Status):
    """A `Model`, with no key."""

    url: str
    name: str
    vision: bool
    timeout: int
    context: int
    everyone: bool
    host: str
    has_key: bool


def from_environment() -> bool:
    """Then the file is ignored altogether, so that neither's key goes to the other's address."""
    return bool(os.environ.get(_URL_VARIABLE, "").strip())


def current() -> Model | None:
    if from_environment():
        return _checked(_of_environment())
    try:
        return _checked(Model(**json.loads(_file().read_bytes())))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError, AttributeError):
        raise HardwayError("The model’s settings cannot be read; set it up again.") from None


def offered() -> Model | None:
    """For pages that work just as well without one: unusable settings count as none."""
    try:
        return current()
    except HardwayError:
        return None


def offered_to(session: Session) -> Model | None:
    model = offered()
    return model if model and (model.everyone or access.may_spend(session)) else None


def require_offered(session: Session) -> None:
    """Asking costs the operator money or processor time."""
    if offered() and not offered_to(session):
        raise ForbiddenError(
            "The person who runs this server has not opened its model to everyone."
        )


def required() -> Model:
    if model := current():
        return model
    raise HardwayError("No model is set up; choose one in Settings, or with `hardway model set`.")


def status(session: Session) -> Status:
    access.require_operator(session)
    if (model := current()) is None:
        return Status(configured=False, from_environment=False)
    shown = {name: value for name, value in vars(model).items() if name != "key"}
    return ModelStatus(True, from_environment(), **shown, host=model.host, has_key=bool(model.key))


def change(session: Session, **values: Any) -> Status:
    """None leaves a value alone, except that a key never follows to a new address."""
    import tempfile  # slow to import, and every sitting in the terminal reads these settings

    _require_changeable(session)
    old = offered() or Model("", "")
    given = {name: value for name, value in values.items() if value is not None}
    model = _checked(replace(old, **given))
    if model.url != old.url and "key" not in given:
        model = replace(model, key="")
    # The temporary file is made readable by its owner alone, and stays so.
    with tempfile.NamedTemporaryFile("w", dir=_file().parent, delete=False) as draft:
        json.dump(vars(model), draft, indent=2)
    os.replace(draft.name, _file())
    return status(session)


def turn_off(session: Session) -> Status:
    _require_changeable(session)
    _file().unlink(missing_ok=True)
    return status(session)


def _file() -> Path:
    return Path(data_folder(), "model.json")


def _require_changeable(session: Session) -> None:
    access.require_operator(session)
    if from_environment():
        raise HardwayError("HARDWAY_MODEL_URL sets the model, so change it in the environment.")
    make_folder(data_folder())  # PostgreSQL needs no folder


def _of_environment() -> Model:
    return Model(
        os.environ[_URL_VARIABLE],
        os.environ.get("HARDWAY_MODEL_NAME", ""),
        os.environ.get("HARDWAY_MODEL_KEY", ""),
        vision=bool(_number("HARDWAY_MODEL_VISION", 0)),
        everyone=bool(_number("HARDWAY_MODEL_EVERYONE", 0)),
        timeout=_number("HARDWAY_MODEL_TIMEOUT", Model.timeout),
        context=_number("HARDWAY_MODEL_CONTEXT", Model.context),
    )


def _number(variable: str, default: int) -> int:
    try:
        return int(os.environ.get(variable, "").strip() or default)
    except ValueError:
        raise HardwayError("{variable} must be a whole number.", variable=variable) from None


def _checked(model: Model) -> Model:
    """No message here repeats what was typed: a key may have been pasted into any field."""
    name, key = model.name.strip(), model.key.strip()
    url = _base_url(model.url.strip())
    if not (name and name.isprintable() and len(name) <= 200):
        raise HardwayError("Give the model’s name, as its server lists it.")
    if not _VISIBLE_ASCII.fullmatch(key):
        raise HardwayError("A key has no spaces, line breaks or accents; paste it again.")
    if not 1 <= model.timeout <= 3600:
        raise HardwayError("The time-out must be from 1 to 3,600 seconds.")
    if not 2048 <= model.context <= 10_000_000:
        raise HardwayError("The context must be from 2,048 to 10,000,000 tokens.")
    return replace(model, url=url, name=name, key=key)


def _base_url(written: str) -> str:
    try:
        url = urlsplit(written)
        host = (url.hostname or "").encode("idna")
        is_sound = bool(url.scheme in ("http", "https") and host and url.port != 0)
    except ValueError:  # from a bad port or name
        is_sound = False
    if not (is_sound and _VISIBLE_ASCII.fullmatch(written)):
        raise HardwayError("Give the server’s address, such as http://localhost:11434/v1.")
    if "@" in url.netloc or url.query or url.fragment:
        raise HardwayError("The address cannot hold a password or a query; give the key apart.")
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{url.scheme}://{url.netloc.lower()}{path}"
