"""A request's body, held to what every route can take, so that no route has to check."""

import json
import math
import re
from collections.abc import AsyncGenerator
from typing import Any

from fastapi import HTTPException, Request

from hardway.base.errors import HardwayError
from hardway.base.limits import LARGEST_ID, MAX_NESTING, MEGABYTE

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class UnreadableError(HTTPException):
    """FastAPI hides the cause of any other exception that is raised while it reads a body."""

    def __init__(self, status: int, cause: HardwayError) -> None:
        super().__init__(status)
        self.cause = cause


class CheckedRequest(Request):
    def __init__(self, request: Request, limit: int) -> None:
        super().__init__(request.scope, request.receive)
        self._limit = limit

    async def stream(self) -> AsyncGenerator[bytes, None]:
        declared, received = self.headers.get("content-length", ""), 0
        self._check_size(int(declared) if declared.isdecimal() else 0)
        async for chunk in super().stream():
            self._check_size(received := received + len(chunk))
            yield chunk

    async def json(self) -> Any:
        try:
            return _storable(json.loads(await self.body()))
        except json.JSONDecodeError as error:
            cause = HardwayError(
                "The body is not JSON: see line {line}, column {column}.",
                line=error.lineno,
                column=error.colno,
            )
        except UnicodeError:
            cause = HardwayError("The body is not UTF-8 text.")
        except RecursionError:
            cause = HardwayError("The body is nested more than {limit} deep.", limit=MAX_NESTING)
        except ValueError:
            cause = HardwayError("A number must be within ±{limit:,}.", limit=LARGEST_ID)
        raise UnreadableError(422, cause)

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            cause = HardwayError(
                "This request can be {limit:,} MB at most.", limit=self._limit // MEGABYTE
            )
            raise UnreadableError(413, cause)


def _storable(value: Any, depth: int = 0) -> Any:
    """Python's JSON lets through what no database holds: NaN, NUL, half a surrogate pair."""
    if depth > MAX_NESTING:
        raise RecursionError
    match value:
        case str():
            return _UNSTORABLE.sub("\ufffd", value)
        case int() | float() if abs(value) > LARGEST_ID or math.isnan(value):
            raise ValueError(value)
        case list():
            return [_storable(item, depth + 1) for item in value]
        case dict():
            return {_storable(key): _storable(item, depth + 1) for key, item in value.items()}
    return value
