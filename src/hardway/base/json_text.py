"""An operation's result as JSON: a dataclass is an object of its fields, and a day is ISO text.

The HTTP API gets the same from the same annotations, through FastAPI. So that both agree, a
result holds an instant as text, and nothing but dataclasses, collections, enums and plain values.
"""

import json
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache


def dumps(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=_plain)


def _plain(value: object) -> object:
    if is_dataclass(value):
        return {key: getattr(value, key) for key in _keys(type(value))}  # type: ignore[arg-type]
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"{type(value).__name__} has no JSON form")


@cache  # a list can hold a hundred thousand of one class
def _keys(result: type) -> list[str]:
    return [field.name for field in fields(result)]
