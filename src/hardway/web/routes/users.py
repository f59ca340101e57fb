"""The operator's list of people: inviting, resetting and disabling."""

from fastapi import APIRouter, Request, Response

from hardway.accounts import Session, access, logins, roster, users
from hardway.base.errors import NotFoundError
from hardway.base.language import Phrase
from hardway.web.api import Body, Json, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import Paged, PageNumber, Paging
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("users")


@pages.get("/users")
def users_page(
    page: Page, session: CurrentSession, number: PageNumber = 1, q: str = ""
) -> Response:
    _require_accounts(session)
    found = users.accounts(session, q)
    paging = Paging(number, len(found))
    shown = paging.of(found)
    return page.render("account/users.html", accounts=shown, paging=paging, q=q)


@api.get("/users")
def list_users(session: CurrentSession, window: Paged, q: str = "") -> list[Json]:
    return [account.as_json() for account in window.of(users.accounts(session, q))]


class NewUser(Body):
    name: str
    email: str | None = None
    operator: bool = False


@api.post("/users", status_code=201)
def invite_user(body: NewUser, request: Request, session: CurrentSession) -> Json:
    """`link` lets them choose a password, once, within seven days."""
    _require_accounts(session)
    with session.write(Phrase("Add a user"), body.name, undoable=False):
        user = users.add(session, body.name, body.email, operator=body.operator)
        return add_password_link(user.id, request, session)


class NewUsers(Body):
    people: str


@api.post("/users/bulk", status_code=201)
def invite_users(body: NewUsers, request: Request, session: CurrentSession) -> list[Json]:
    """`people` has a name on each line, and may have an email address. All are invited or none is."""
    _require_accounts(session)
    invited = roster.invite(session, roster.read(body.people), request.app.state.reach.url)
    return [account.as_json() | {"link": link} for account, link in invited]


class UserChanges(Body):
    name: str | None = None
    email: str | None = None
    operator: bool | None = None
    disabled: bool | None = None


@api.patch("/users/{user_id}")
@once
def change_user(user_id: Id, body: UserChanges, session: CurrentSession) -> Json:
    """Disabling revokes every login and token, and keeps all that the person made."""
    access.require_operator(session)  # others change their own at /account, with their password
    return users.change(session, user_id, **body.model_dump()).as_json()


@api.post("/users/{user_id}/links", status_code=201)
def add_password_link(user_id: Id, request: Request, session: CurrentSession) -> Json:
    """A new invitation, or a password reset. Earlier links stop working."""
    address = logins.password_link(session, user_id, request.app.state.reach.url)
    return users.account(session, user_id).as_json() | {"link": address}


def _require_accounts(session: Session) -> None:
    """The first account takes the store over, which is for whoever has the machine to decide."""
    if session.user.handle is None:
        raise NotFoundError("This server has no accounts; `hardway user add NAME` makes the first.")
