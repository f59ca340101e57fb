"""Logging in and out. These are the only pages and routes that a stranger reaches."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field

from hardway.accounts import addresses, credentials, links, logins, password_reset, passwords, users
from hardway.base import mail
from hardway.base.errors import ForbiddenError
from hardway.web import admission, cookies
from hardway.web.api import Body, api_router
from hardway.web.context import Connection, CurrentSession, address_of, browser_language
from hardway.web.renderer import templates

pages = APIRouter()
api = api_router("logging in")

Typed = Annotated[str, Field(max_length=passwords.LONGEST)]
# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


@pages.get("/login")
def login_page(
    request: Request, db: Connection, wanted: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    then = wanted if _OWN_PAGE.fullmatch(wanted) else "/"
    page = "login" if users.have_accounts(db) else "unpaired"
    return _open_page(request, db, page, then=then)


@pages.get("/forgot")
def forgot_page(request: Request, db: Connection) -> Response:
    return _open_page(request, db, "forgot", sends_mail=mail.configured())


@pages.get("/join")
def join_page(request: Request, db: Connection) -> Response:
    return _open_page(request, db, "password", is_new=True, shortest=passwords.SHORTEST)


@pages.get("/reset")
def reset_page(request: Request, db: Connection) -> Response:
    return _open_page(request, db, "password", is_new=False, shortest=passwords.SHORTEST)


@pages.get("/confirm")
def confirm_page(request: Request, db: Connection) -> Response:
    return _open_page(request, db, "confirm")


@pages.get("/pair")
def pair_page(request: Request, db: Connection) -> Response:
    return _open_page(request, db, "pair", browser=cookies.browser_name(request))


def _open_page(request: Request, db: Connection, name: str, **values: Any) -> Response:
    values["is_personal"] = admission.is_personal(request, db)
    if values["is_personal"]:
        if admission.holder_of(request, db):
            return RedirectResponse("/", 303)
        if name != "pair":
            name, values["url"] = "private", request.app.state.reach.url
    template = templates(browser_language(request)).get_template(f"login/{name}.html")
    return HTMLResponse(template.render(**values))


@dataclass(frozen=True)
class LoginState:
    logged_in: bool


class Login(Body):
    name: Typed
    password: Typed


@api.post("/login")
def log_in(body: Login, request: Request, response: Response, db: Connection) -> LoginState:
    """Sets a cookie. Programs use a token instead: `Authorization: Bearer …`."""
    browser = cookies.browser_name(request)
    secret = logins.log_in(db, body.name, body.password, address_of(request), browser)
    return _admitted(request, response, db, secret)


class Forgotten(Body):
    name: Typed = Field(description="A name or an email address.")


@dataclass(frozen=True)
class Accepted:
    """An empty object."""


@api.post("/login/forgot", status_code=202)
def ask_for_a_reset(
    body: Forgotten, request: Request, later: BackgroundTasks, db: Connection
) -> Accepted:
    """The reply is the same whether or not anyone has that name."""
    state = request.app.state
    password_reset.admit(db, address_of(request))
    language = browser_language(request)
    later.add_task(password_reset.send_links, state.store, body.name, state.reach.url, language)
    return Accepted()


class Link(Body):
    secret: Typed = Field(description="What follows the # of a one-time link.")


@dataclass(frozen=True)
class LinkHolder:
    kind: credentials.Kind
    name: str


@api.post("/login/link")
def read_link(body: Link, db: Connection) -> LinkHolder:
    """Whom a one-time link is for. This does not use it up."""
    holder = links.holder(db, body.secret)
    return LinkHolder(holder.kind, holder.user.name)


@dataclass(frozen=True)
class Confirmed:
    confirmed: bool


@api.post("/login/confirm")
def confirm_address(body: Link, db: Connection) -> Confirmed:
    """Start using the email address that the link went to. It logs nobody in."""
    addresses.confirm(db, body.secret)
    return Confirmed(confirmed=True)


class ChosenPassword(Link):
    password: Typed


@api.post("/login/password")
def choose_password(
    body: ChosenPassword, request: Request, response: Response, db: Connection
) -> LoginState:
    """Accept an invitation or finish a reset, and log in. A reset ends every token and device."""
    secret = logins.choose_password(db, body.secret, body.password, cookies.browser_name(request))
    return _admitted(request, response, db, secret)


class Pairing(Link):
    label: Typed = ""


@api.post("/login/pair")
def pair(body: Pairing, request: Request, response: Response, db: Connection) -> LoginState:
    is_owners = request.app.state.owners_link.endswith(f"#{body.secret}")
    if is_owners and not admission.is_from_owner(request):
        raise ForbiddenError(
            "This link is for the user who started Hardway; use one that it printed."
        )
    secret = logins.pair(db, body.secret, body.label.strip() or cookies.browser_name(request))
    return _admitted(request, response, db, secret)


def _admitted(request: Request, response: Response, db: Connection, secret: str) -> LoginState:
    if earlier := cookies.read(request):
        credentials.discard(db, earlier)
    cookies.write(request, response, secret)
    return LoginState(logged_in=True)


@api.post("/logout")
def log_out(request: Request, response: Response, session: CurrentSession) -> LoginState:
    """End this browser's login, or unpair it."""
    credentials.discard(session.db, cookies.read(request))
    cookies.clear(request, response)
    return LoginState(logged_in=False)
