"""The shape that a reply must have, and finding it in what a model wrote."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from hardway.base.errors import HardwayError

# For the field of this name, keywords that hold for one request, such as the `enum` on offer.
# They only steer a server that enforces schemas; the feature still checks what comes back.
Narrowed = Mapping[str, Mapping[str, Any]]

_OPENING = re.compile(r'\{\s*"')
_MOST_OPENINGS = 50
# Models write LaTeX with one backslash. JSON would refuse \sqrt, and read \times as a tab.
_ESCAPE = re.compile(
    r"""\\(?:(?P<meant>["\\/]|u[0-9a-fA-F]{4}|[bf](?![a-z])
        |t(?!(?:imes|heta|ext[a-z]*|frac|riangle|herefore|ilde|anh?|au|o(?=\ *[\\\d]))(?![a-z]))
        |r(?!ight|ho(?![a-z])|angle|floor|ceil)
        |n(?!(?:eq|abla|otin|e(?=\ *[\\\d-]))(?![a-z])))|)""",
    re.VERBOSE,
)
_DECODER = json.JSONDecoder(strict=False)  # they also put real line breaks in strings


class Reply(BaseModel):
    """Give no field a default: strict JSON-schema output requires them all."""

    model_config = ConfigDict(str_strip_whitespace=True)

    @field_validator("*", mode="wrap")
    @classmethod
    def _without_bad_items(cls, value: object, check: ValidatorFunctionWrapHandler) -> object:
        """A list keeps its good items, as many as it may hold."""
        if not isinstance(value, list):
            return check(value)
        good: list[object] = []
        for item in value[:_MOST_OPENINGS]:
            with suppress(ValidationError):
                good = check([*good, item])
        return check(good)


R = TypeVar("R", bound=Reply)


def schema_of(shape: type[Reply], narrowed: Narrowed) -> dict[str, Any]:
    """With no references and no unnamed properties, which is what strict servers accept."""
    whole = shape.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = whole["$defs"][node["$ref"].rpartition("/")[2]]
        node = {k: v for k, v in node.items() if k not in ("title", "description", "$defs")}
        if "items" in node:
            node["items"] = plain(node["items"])
        if "properties" in node:
            node["additionalProperties"] = False
            node["properties"] = {
                name: {**plain(part), **narrowed.get(name, {})}
                for name, part in node["properties"].items()
            }
        return node

    return plain(whole)


def read(written: str, shape: type[R], *, is_cut_off: bool = False) -> tuple[R, int]:
    """The first object of this shape, past any thinking, code fence or pleasantry, and how many
    items of its list were left out."""
    written = _without_thinking(written)
    (name, field), *others = shape.model_fields.items()
    is_a_list = not others and get_origin(field.annotation) is list
    for found in _objects(written):
        with suppress(ValidationError):
            reply = shape.model_validate(found)
            return reply, len(found[name]) - len(getattr(reply, name)) if is_a_list else 0
    if is_a_list:  # one item that is not JSON, or is cut off, breaks the object around them all
        items = list(_objects(written.replace(f'"{name}"', "", 1)))
        with suppress(ValidationError):
            reply = shape.model_validate({name: items})
            if kept := len(getattr(reply, name)):
                return reply, len(items) - kept
    if not is_cut_off:
        raise HardwayError(
            "The model’s reply was not in the form asked for. Try again, or choose a larger model."
        )
    if not written.strip():
        raise HardwayError(
            "The model used up its room on thinking. Give it a larger context on its server, or choose one that thinks less."
        )
    raise HardwayError(
        "The model’s reply was cut off. Try again, or give it a larger context on its server."
    )


def _without_thinking(written: str) -> str:
    """The opening tag can be part of the prompt's template, and so be missing from the reply."""
    if _OPENING.match(written.lstrip()):
        return written
    return re.split(r"<think(?:ing)?>", re.split(r"</think(?:ing)?>", written)[-1])[0]


def _objects(written: str) -> Iterator[Any]:
    """What begins at each opening brace: an object, or None where that is not JSON."""
    written = _ESCAPE.sub(lambda escape: escape[0] if escape["meant"] else r"\\", written)
    for opening in islice(_OPENING.finditer(written), _MOST_OPENINGS):
        try:
            yield _DECODER.raw_decode(written, opening.start())[0]
        except (ValueError, RecursionError):
            yield None
