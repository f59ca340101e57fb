"""The operator's list of people: inviting, resetting and disabling."""

from fastapi import APIRouter, Request, Response

from hardway.accounts import logins, users
from hardway.accounts.logins import LinkedAccount
from hardway.accounts.users import Account
from hardway.web.api import Body, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import Paged, PageNumber, Paging
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("users")


@pages.get("/users")
def users_page(
    page: Page, session: CurrentSession, number: PageNumber = 1, q: str = ""
) -> Response:
    users.require_accounts(session.db)
    found = users.accounts(session, q)
    paging = Paging(number, len(found))
    shown = paging.of(found)
    return page.render("account/users.html", accounts=shown, paging=paging, q=q)


@api.get("/users")
def list_users(session: CurrentSession, window: Paged, q: str = "") -> list[Account]:
    return window.of(users.accounts(session, q))


class NewUser(Body):
    name: str
    email: str | None = None
    operator: bool = False


@api.post("/users", status_code=201)
def invite_user(body: NewUser, request: Request, session: CurrentSession) -> LinkedAccount:
    """`link` lets them choose a password, once, within seven days."""
    url = request.app.state.reach.url
    return logins.add_user(session, body.name, body.email, url, operator=body.operator)


class NewUsers(Body):
    people: str


@api.post("/users/bulk", status_code=201)
def invite_users(body: NewUsers, request: Request, session: CurrentSession) -> list[LinkedAccount]:
    """`people` has a name on each line, and may have an email address. All are invited or none is."""
    return logins.add_users(session, body.people, request.app.state.reach.url)


class UserChanges(Body):
    name: str | None = None
    email: str | None = None
    operator: bool | None = None
    disabled: bool | None = None


@api.patch("/users/{user_id}")
@once
def change_user(user_id: Id, body: UserChanges, session: CurrentSession) -> Account:
    """Disabling revokes every login and token, and keeps all that the person made."""
    return users.change(session, user_id, **body.model_dump())


@api.post("/users/{user_id}/links", status_code=201)
def add_password_link(user_id: Id, request: Request, session: CurrentSession) -> LinkedAccount:
    """A new invitation, or a password reset. Earlier links stop working."""
    return logins.let_in(session, user_id, request.app.state.reach.url)
