"""Links that carry a secret: one-time links with their QR codes, and calendar feeds."""

import io
from dataclasses import dataclass

from hardway.accounts import access, audit, credentials
from hardway.accounts.credentials import Credential, Holder, Kind
from hardway.accounts.session import Session
from hardway.base.errors import NotFoundError
from hardway.base.language import Phrase
from hardway.storage import Database

_PAGES = {
    Kind.INVITATION: "join",
    Kind.RESET: "reset",
    Kind.ADDRESS: "confirm",
    Kind.PAIRING: "pair",
    Kind.WELCOME: "pair",
}


@dataclass(frozen=True)
class Feed(Credential):
    link: str


@dataclass(frozen=True)
class Pairing:
    link: str


def make(session: Session, kind: Kind, url: str) -> str:
    """Browsers send nothing after the #, so no log, referrer or link preview sees the secret."""
    _credential, secret = credentials.issue(session, kind)
    return f"{url}/{_PAGES[kind]}#{secret}"


def holder(db: Database, secret: str, kinds: tuple[Kind, ...] = tuple(_PAGES)) -> Holder:
    """Looking does not use a link up."""
    if found := credentials.holder_of(db, secret, kinds):
        return found
    raise NotFoundError("This link has been used or is out of date; ask for a new one.")


def add_pairing(session: Session, url: str, *, trusted: bool = False) -> Pairing:
    """A trusted device gets a login, with all of the user's powers."""
    access.require_own_login(session)
    return Pairing(make(session, Kind.WELCOME if trusted else Kind.PAIRING, url))


def add_feed(session: Session, calendar_url: str) -> Feed:
    access.require_own_login(session)
    with session.db.transaction():
        audit.record(session.db, session.user.id, Phrase("Add a calendar feed"))
        credential, secret = credentials.issue(session, Kind.FEED)
    return Feed(**vars(credential), link=f"{calendar_url}?token={secret}")


def qr_code(text: str) -> str:
    """For a terminal. The colours are set, since a light theme would invert the code."""
    import segno

    drawn = io.StringIO()
    segno.make_qr(text).terminal(drawn, compact=True)
    return "\n".join(f"\x1b[97;40m{line}\x1b[0m" for line in drawn.getvalue().splitlines())
