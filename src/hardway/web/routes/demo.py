"""The sample: a tour of it, loading it and removing it."""

from fastapi import APIRouter, Response

from hardway.app.demo import sample
from hardway.app.demo.sample import Sample
from hardway.web.api import api_router, once
from hardway.web.context import CurrentSession
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("sample")


@pages.get("/demo")
def demo_page(page: Page) -> Response:
    return page.render("demo.html")


@api.put("/demo")
@once
def load_sample(session: CurrentSession) -> Sample:
    return sample.load(session)


@api.delete("/demo")
@once
def remove_sample(session: CurrentSession) -> Sample:
    """Remove the sample for good. The user's own data stays."""
    return sample.remove(session)
