"""A reset link by email, for someone who has forgotten their password."""

import logging

from hardway.accounts import links, throttle, users
from hardway.accounts.credentials import Kind
from hardway.accounts.session import Session
from hardway.base import mail
from hardway.base.errors import HardwayError, ThrottledError
from hardway.base.language import Translator
from hardway.storage import Database, Store

ASKS_FROM_AN_ADDRESS = 20  # in one window of `throttle`
MAILS_TO_A_PERSON = 3

_log = logging.getLogger(__name__)


def admit(db: Database, address: str) -> None:
    if not mail.configured():
        raise HardwayError("This server sends no mail; ask the person who runs it for a link.")
    throttle.count(db, f"forgot {throttle.network_of(address)}", ASKS_FROM_AN_ADDRESS)


def send_links(store: Store, name_or_email: str, url: str, language: str) -> None:
    """Call it after replying, so that neither the reply nor its timing tells who exists."""
    with store.connect() as db:
        found = db.column(
            """SELECT id FROM users WHERE handle IS NOT NULL AND email IS NOT NULL AND disabled = 0
               AND (handle = :typed OR lower(email) = :typed)""",
            {"typed": users.handle_of(name_or_email)},
        )
        messages = [_message(Session(db, user_id), url, language) for user_id in found]
    for message in filter(None, messages):
        try:
            mail.send(*message)
        except HardwayError as error:
            _log.warning("A password reset was not sent. %s", error)


def _message(session: Session, url: str, language: str) -> tuple[str, str, str] | None:
    user = session.user
    try:
        throttle.count(session.db, f"mail {user.id}", MAILS_TO_A_PERSON)
    except ThrottledError:
        return None
    words = Translator(user.language or language)
    paragraphs = [
        words.gettext("Open this link to choose a new password for {name}:", name=user.name),
        links.make(session, Kind.RESET, url),
        words.gettext("It works once, for two hours. If you did not ask for it, do nothing."),
    ]
    return user.email or "", words.gettext("Your Hardway password"), "\n\n".join(paragraphs)
