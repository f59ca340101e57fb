"""Language, appearance and the study day."""

from typing import Literal
from zoneinfo import available_timezones

from fastapi import APIRouter, Response

from hardway import __version__
from hardway.accounts import settings
from hardway.base.folders import data_folder
from hardway.base.language import LANGUAGES, Phrase
from hardway.web.api import Body, Json, api_router, once
from hardway.web.context import CurrentSession
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("settings")


@pages.get("/settings")
def settings_page(page: Page, session: CurrentSession) -> Response:
    return page.render(
        "settings.html",
        user=session.user,
        languages=LANGUAGES,
        zones=sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC"),
        folder=data_folder(),
        version=__version__,
    )


class Settings(Body):
    language: str | None = None
    time_zone: str | None = None
    rollover_hour: int | None = None
    theme: Literal["", "light", "dark"] | None = None


@api.get("/settings")
def read_settings(session: CurrentSession) -> Json:
    """A null language follows the browser, and a null time zone the server."""
    return settings.as_json(session.user) | {"theme": settings.preference(session, "theme") or ""}


@api.patch("/settings")
@once
def change_settings(body: Settings, session: CurrentSession) -> Json:
    with session.write(Phrase("Change settings")):
        settings.change(session, **body.model_dump(exclude={"theme"}))
        if body.theme is not None:
            settings.prefer(session, "theme", body.theme)
    return body.model_dump(exclude_none=True)
