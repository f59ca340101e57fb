"""Choosing the model, and testing the connection."""

from fastapi import APIRouter, Response
from pydantic import SecretStr

from hardway.accounts import access
from hardway.assistant import settings, trial
from hardway.assistant.settings import Model
from hardway.base.errors import HardwayError
from hardway.web.api import Body, Json, api_router, once
from hardway.web.context import CurrentSession
from hardway.web.model_requests import Asking, ask
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("model")


@pages.get("/settings/model")
def model_page(page: Page, session: CurrentSession) -> Response:
    access.require_operator(session)
    try:
        model, fault = settings.current(), ""
    except HardwayError as error:
        model, fault = None, session.words.error(error)
    return page.render(
        "model/settings.html",
        shown=(model or Model("", "")).as_json(),
        fault=fault,
        from_environment=settings.from_environment(),
    )


@api.get("/model")
def read_model(session: CurrentSession) -> Json:
    """The key is never returned."""
    return settings.status(session)


class Chosen(Body):
    """An empty `key` removes it. Without one, the key stays unless `url` changes."""

    url: str | None = None
    name: str | None = None
    key: SecretStr | None = None
    vision: bool | None = None
    everyone: bool | None = None
    timeout: int | None = None
    context: int | None = None


@api.patch("/model")
def change_model(body: Chosen, session: CurrentSession) -> Json:
    key = None if body.key is None else body.key.get_secret_value()
    settings.change(session, **body.model_dump() | {"key": key})
    return settings.status(session)


@api.delete("/model")
@once
def turn_off_model(session: CurrentSession) -> Json:
    settings.turn_off(session)
    return settings.status(session)


@api.post("/model/test")
def try_model(body: Asking, session: CurrentSession) -> Response:
    return ask(session, trial.request(session), body)
