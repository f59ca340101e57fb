"""One page of a long list."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import Depends, Query, Request, Response

from hardway.base.limits import LARGEST_ID
from hardway.web.api import Limit, Offset

T = TypeVar("T")
PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]


@dataclass(frozen=True)
class Paging:
    asked: int
    total: int
    size: int = 50

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        """A page that deleting has emptied gives way to the last one."""
        return min(self.asked, self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def of(self, whole: Sequence[T]) -> Sequence[T]:
        return whole[self.offset : self.offset + self.size]


@dataclass(frozen=True)
class Window:
    """The part of a list that a program asked for. A `Link` header names the next, if any."""

    request: Request
    response: Response
    limit: int
    offset: int

    def fetch(self, find: Callable[[int, int], Iterable[T]]) -> list[T]:
        """`find` takes a limit and an offset. One row more shows whether the list goes on."""
        found = list(find(self.limit + 1, self.offset))
        if len(found) > self.limit:
            following = self.request.url.include_query_params(offset=self.offset + self.limit)
            # With no host, since behind a proxy ours is not the one that the client knows.
            address = f"{quote(following.path)}?{following.query}"
            self.response.headers["Link"] = f'<{address}>; rel="next"'
        return found[: self.limit]

    def of(self, whole: Sequence[T]) -> list[T]:
        return self.fetch(lambda limit, offset: whole[offset : offset + limit])


def _paged(request: Request, response: Response, limit: Limit = 100, offset: Offset = 0) -> Window:
    return Window(request, response, limit, offset)


def _paged_if_asked(
    request: Request,
    response: Response,
    limit: Annotated[int | None, Query(ge=1, le=1000, description="Default: all.")] = None,
    offset: Offset = 0,
) -> Window:
    return Window(request, response, limit or LARGEST_ID, offset)


Paged = Annotated[Window, Depends(_paged)]
PagedIfAsked = Annotated[Window, Depends(_paged_if_asked)]  # for lists that are mostly short
