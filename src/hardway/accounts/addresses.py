"""Changing one's own name and email address.

Until an address is confirmed it gets no digest or reset, and nobody is found by it.
"""

from dataclasses import dataclass, replace

from hardway.accounts import access, audit, credentials, links, logins, throttle, users
from hardway.accounts.credentials import Kind
from hardway.accounts.session import Session
from hardway.accounts.users import Account
from hardway.base import mail
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.storage import Database

MAILS = 3  # from one person, and to one address, in one window of `throttle`


@dataclass(frozen=True)
class ChangedAccount(Account):
    notice: str | None = None  # whether the link to a new address was sent


@dataclass(frozen=True)
class Sent:
    notice: str


def change_own(
    session: Session, name: str | None, email: str | None, password: str, peer: str, url: str
) -> ChangedAccount:
    """Resets go to the address, so changing it takes the password. `peer` is an IP address."""
    access.require_own_login(session)
    old = users.account(session, session.user.id)
    if email is not None and email.strip() not in (old.email or "", old.unconfirmed_email):
        logins.confirm(session, password, peer)
    new = ChangedAccount(**vars(users.save(session, old.id, name, email)))
    if new.unconfirmed_email in (None, old.unconfirmed_email):
        return new
    try:
        return replace(new, notice=send_link(session, url).notice)
    except HardwayError as error:  # the change is saved, and the link can be sent again
        return replace(new, notice=session.words.error(error))


def send_link(session: Session, url: str) -> Sent:
    """Earlier links stop working."""
    access.require_own_login(session)
    db, words, user = session.db, session.words, users.account(session, session.user.id)
    if not (address := user.unconfirmed_email):
        raise HardwayError("No address of yours is waiting to be confirmed.")
    if not mail.configured():
        raise HardwayError(
            "This server sends no mail; ask the person who runs it to confirm your address."
        )
    for subject in (f"confirm by {user.id}", f"confirm to {address.lower()}"):
        throttle.count(db, subject, MAILS)
    with db.transaction():
        # A link confirms whichever address waits, so it must not outlive the one that it went to.
        if users.account(session, user.id).unconfirmed_email != address:
            raise HardwayError("No address of yours is waiting to be confirmed.")
        credentials.revoke_all(db, user.id, [Kind.ADDRESS])
        link = links.make(session, Kind.ADDRESS, url)
    paragraphs = [
        words.gettext(
            "Open this link to confirm that this address is that of {name}:", name=user.name
        ),
        link,
        words.gettext("It works once, for two days. If you did not ask for it, do nothing."),
    ]
    mail.send(address, words.gettext("Confirm your email address"), "\n\n".join(paragraphs))
    return Sent(words.gettext("A link is on its way to {address}.", address=address))


def confirm(db: Database, secret: str) -> None:
    """It logs nobody in: a mistyped address must not give a stranger the account."""
    with db.transaction():
        user = links.holder(db, secret, (Kind.ADDRESS,)).user
        credentials.revoke_all(db, user.id, [Kind.ADDRESS, Kind.RESET])  # sent to the old address
        db.execute(
            "UPDATE users SET email = unconfirmed_email, unconfirmed_email = NULL WHERE id = ?",
            (user.id,),
        )
        audit.record(db, user.id, Phrase("Confirm an email address"))
