"""What the routes that ask the model share."""

import asyncio
from dataclasses import asdict, make_dataclass
from functools import cache
from typing import Any

from fastapi import Response
from fastapi.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from hardway.assistant.request import Draft, Request, RequestPreview
from hardway.assistant.settings import require_offered
from hardway.base.errors import ConflictError
from hardway.study.mistakes import vocabulary
from hardway.web.api import Body
from hardway.web.context import RequestSession
from hardway.web.renderer import templates


class Asking(Body):
    """`preview` returns what would be sent, and sends nothing. `host` is the one that the user
    was told of; if the model has moved since, nothing is sent."""

    preview: bool = False
    host: str | None = None


@cache
def reply_of(draft: type[Draft]) -> Any:
    """The `response_model` of a route that asks: its draft, with the HTML that shows it."""
    shown = make_dataclass(f"Shown{draft.__name__}", [("html", str)], bases=(draft,), frozen=True)
    return shown | RequestPreview


def ask(session: RequestSession, request: Request[Any, Any], asking: Asking) -> Response:
    require_offered(session)
    if asking.preview:
        return JSONResponse(asdict(request.preview()))
    if asking.host not in (None, request.model.host):
        raise ConflictError(
            "The model is now at {host}, so nothing was sent. Reload the page to use it.",
            host=request.model.host,
        )
    return _AwaitedDraft(request, session.words.language)


class _AwaitedDraft(Response):
    """Waits for the model as it is being sent. By then the route has given back its connection,
    its turn and its thread, so a slow model holds up no one else."""

    def __init__(self, request: Request[Any, Any], language: str) -> None:
        super().__init__()
        self._request = request
        self._language = language

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        drafting = asyncio.create_task(self._request.send())
        leaving = asyncio.create_task(_departure(receive))
        try:
            await asyncio.wait([drafting, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            is_unwanted = drafting.cancel()  # hanging up is what makes a model's server stop
        if is_unwanted:
            return
        draft = asdict(drafting.result())
        template = templates(self._language).get_template(f"model/drafts/{self._request.task}.html")
        html = template.render(draft, vocabulary=vocabulary)
        await JSONResponse(draft | {"html": html})(scope, receive, send)


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
