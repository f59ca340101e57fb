"""Language, appearance and the study day."""

from zoneinfo import available_timezones

from fastapi import APIRouter, Response

from hardway import __version__
from hardway.accounts import settings
from hardway.accounts.settings import Theme, UserSettings
from hardway.base.folders import data_folder
from hardway.base.language import LANGUAGES
from hardway.web.api import Body, api_router, once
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
    theme: Theme | None = None


@api.get("/settings")
def read_settings(session: CurrentSession) -> UserSettings:
    """A null language follows the browser, and a null time zone the server."""
    return settings.read(session)


@api.patch("/settings")
@once
def change_settings(body: Settings, session: CurrentSession) -> UserSettings:
    return settings.change(session, **body.model_dump())
