"""Choosing the model, and testing the connection."""

from fastapi import APIRouter, Response
from pydantic import SecretStr

from hardway.accounts import access
from hardway.assistant import settings, trial
from hardway.assistant.settings import Model, ModelStatus, Status
from hardway.base.errors import HardwayError
from hardway.web.api import Body, api_router, once
from hardway.web.context import CurrentSession
from hardway.web.model_requests import Asking, ask, reply_of
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("model")


@pages.get("/settings/model")
def model_page(page: Page, session: CurrentSession) -> Response:
    access.require_operator(session)
    try:
        status, fault = settings.status(session), ""
    except HardwayError as error:
        status, fault = Status(False, settings.from_environment()), session.words.error(error)
    return page.render("model/settings.html", status=status, blank=Model("", ""), fault=fault)


@api.get("/model")
def read_model(session: CurrentSession) -> ModelStatus | Status:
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
def change_model(body: Chosen, session: CurrentSession) -> ModelStatus | Status:
    key = None if body.key is None else body.key.get_secret_value()
    return settings.change(session, **body.model_dump() | {"key": key})


@api.delete("/model")
@once
def turn_off_model(session: CurrentSession) -> Status:
    return settings.turn_off(session)


@api.post("/model/test", response_model=reply_of(trial.Trial))
def try_model(body: Asking, session: CurrentSession) -> Response:
    return ask(session, trial.request(session), body)
