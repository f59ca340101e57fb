"""Confirming an email address. Until then it gets no digest or reset, and nobody is found by it."""

from hardway.accounts import audit, credentials, links, logins, throttle, users
from hardway.accounts.credentials import Kind
from hardway.accounts.session import Session
from hardway.base import mail
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase, Translator
from hardway.storage import Database

MAILS = 3  # from one person, and to one address, in one window of `throttle`


def send_link(session: Session, url: str, words: Translator) -> str:
    """Returns the address that it went to. Earlier links stop working."""
    db, user = session.db, users.account(session, session.user.id)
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
    return address


def confirm(db: Database, secret: str) -> None:
    """It logs nobody in: a mistyped address must not give a stranger the account."""
    with db.transaction():
        user = logins.link_holder(db, secret, (Kind.ADDRESS,)).user
        credentials.revoke_all(db, user.id, [Kind.ADDRESS, Kind.RESET])  # sent to the old address
        db.execute(
            "UPDATE users SET email = unconfirmed_email, unconfirmed_email = NULL WHERE id = ?",
            (user.id,),
        )
        audit.record(db, user.id, Phrase("Confirm an email address"))
