"""A person's own name, email and password, and all that can act as them."""

from fastapi import APIRouter, Request, Response
from pydantic import Field

from hardway.accounts import addresses, credentials, links, logins, passwords, users
from hardway.accounts.credentials import Kind
from hardway.base.errors import HardwayError
from hardway.web.admission import FEED, OwnLogin, SharedSession
from hardway.web.api import Body, IdField, Json, api_router, once
from hardway.web.context import CurrentSession, Id, address_of
from hardway.web.pagination import PagedIfAsked
from hardway.web.renderer import Page, link

pages = APIRouter()
api = api_router("account")


@pages.get("/account")
@pages.get("/devices")
def account_page(page: Page, session: SharedSession) -> Response:
    can_manage = session.holder.kind is Kind.LOGIN
    return page.render(
        "account/account.html",
        user=session.user,
        account=users.account(session, session.user.id) if session.user.handle else None,
        can_manage=can_manage,
        held=credentials.held(session, *credentials.LASTING) if can_manage else [],
        current=session.holder.credential_id,
        day_of=session.day_of,
        shortest=passwords.SHORTEST,
    )


@api.get("/account")
def read_account(session: CurrentSession) -> Json:
    """Whom this request acts as."""
    user = session.user
    return {
        "id": user.id,
        "name": user.name,
        "email": user.email,
        "operator": bool(user.is_operator),
    }


class Details(Body):
    name: str | None = None
    email: str | None = None
    current_password: str = Field("", description="Needed to change the email address.")


@api.patch("/account")
def change_account(body: Details, request: Request, session: OwnLogin) -> Json:
    """A new address is `unconfirmed_email` until its link is opened; `notice` says if that was sent."""
    old = users.account(session, session.user.id)
    if body.email is not None and body.email.strip() not in (
        old.email or "",
        old.unconfirmed_email,
    ):
        logins.confirm(session, body.current_password, address_of(request))  # resets go there
    new = users.change(session, session.user.id, name=body.name, email=body.email)
    if new.unconfirmed_email in (None, old.unconfirmed_email):
        return new.as_json()
    try:
        return new.as_json() | send_confirmation(request, session)
    except HardwayError as error:  # the change is saved, and the link can be sent again
        return new.as_json() | {"notice": session.words.error(error)}


@api.post("/account/confirmations", status_code=201)
def send_confirmation(request: Request, session: OwnLogin) -> Json:
    """Mail a new link to the address that waits to be confirmed."""
    address = addresses.send_link(session, request.app.state.reach.url, session.words)
    return {"notice": session.words.gettext("A link is on its way to {address}.", address=address)}


class NewPassword(Body):
    current_password: str
    password: str
    keep: list[IdField] = Field([], description="The ids of the credentials that go on working.")


@api.post("/account/password")
def change_password(body: NewPassword, request: Request, session: OwnLogin) -> Json:
    """Ends every other login, device, token and calendar feed, except those in `keep`."""
    logins.confirm(session, body.current_password, address_of(request))
    logins.set_password(session, body.password, keep=[session.holder.credential_id, *body.keep])
    return {"changed": True}


@api.get("/account/credentials")
def list_credentials(session: OwnLogin, window: PagedIfAsked) -> list[Json]:
    return [each.as_json() for each in window.of(credentials.held(session, *credentials.LASTING))]


@api.delete("/account/credentials/{credential_id}")
@once
def revoke_credential(credential_id: Id, session: OwnLogin) -> Json:
    return credentials.revoke(session, credential_id, *credentials.LASTING).as_json()


# No route below is `@once`, which would store the secret in its remembered reply.


class NewToken(Body):
    label: str
    days: int | None = Field(None, description="Without it, the token lasts until it is revoked.")


@api.post("/account/tokens", status_code=201)
def add_token(body: NewToken, session: OwnLogin) -> Json:
    """The reply is the only place where the token is ever shown."""
    credential, secret = credentials.add_token(session, body.label, body.days)
    return credential.as_json() | {"token": secret}


@api.post("/account/feeds", status_code=201)
def add_feed(request: Request, session: OwnLogin) -> Json:
    """An address of the milestones' calendar that needs no login, and opens nothing else."""
    credential, secret = credentials.add_feed(session)
    return credential.as_json() | {"link": link(request.app.state.reach.url + FEED, token=secret)}


@api.post("/account/pairings", status_code=201)
def add_pairing(request: Request, session: OwnLogin) -> Json:
    """A link that pairs one device within ten minutes, and its QR code as SVG."""
    import segno

    address = links.make(session, Kind.PAIRING, request.app.state.reach.url)
    drawn = segno.make_qr(address).svg_inline(omitsize=True, light="#fff", svgclass=None)
    return {"link": address, "svg": drawn}
