"""One attempt at one delivery. No transaction may be open: the other side can be slow."""

import uuid
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from hardway.accounts import Session
from hardway.app.reminders import choices, deliveries, digest, webhook
from hardway.app.reminders.choices import Channel, Choices
from hardway.app.reminders.deliveries import Delivery, Key, Logged, State
from hardway.app.reminders.digest import Digest
from hardway.app.reminders.send_times import BACK_OFF, MOST_ATTEMPTS
from hardway.base import mail
from hardway.base.errors import HardwayError
from hardway.base.language import Translator
from hardway.base.mail import RefusedError

_TESTS_AN_HOUR = 6  # a user chooses the address, and it could be a stranger's


@dataclass(frozen=True)
class Message:
    """A digest with all that sending it needs, so that the database can be let go meanwhile."""

    digest: Digest
    name: str
    choices: Choices


@dataclass(frozen=True)
class Tested:
    deliveries: list[Logged]


def attempt(claimed: Delivery, message: Message, expires: datetime) -> Delivery:
    """Send, and return what to record."""
    subject, text = message.digest.subject, message.digest.text
    claimed = replace(claimed, subject=subject)
    try:
        if claimed.key.channel is Channel.WEBHOOK:  # shared, so it says whom it is for
            webhook.post(" · ".join(filter(None, [message.name, subject])), text)
        elif message.choices.email:
            mail.send(message.choices.email, subject, text)
        else:
            raise RefusedError("Reminders by email need an email address that is confirmed.")
    except HardwayError as error:
        return failed(claimed, error, message.choices.words, expires)
    return replace(claimed, state=State.SENT, topics=message.digest.topics)


def failed(
    claimed: Delivery, error: HardwayError, words: Translator, expires: datetime
) -> Delivery:
    claimed = replace(claimed, error=words.error(error))
    if claimed.attempts < MOST_ATTEMPTS and not isinstance(error, RefusedError):
        retry_at = claimed.at + BACK_OFF[claimed.attempts - 1]
        if retry_at < expires:
            return replace(claimed, retry_at=retry_at)
    return replace(claimed, state=State.FAILED)


def send_test(session: Session) -> Tested:
    """One message by each of the user's channels, at once and with no second attempt."""
    chosen = choices.of(session)
    if not chosen.channels:
        raise HardwayError("Choose how reminders reach you: by email or by the webhook.")
    occasion = f"{deliveries.TEST} {uuid.uuid4().hex}"
    with session.db.transaction(only_user=session.user.id):
        if deliveries.tests_since(session, session.now - timedelta(hours=1)) >= _TESTS_AN_HOUR:
            raise HardwayError("That is enough tests for one hour; try again later.")
        keys = [Key(session.user.id, channel, occasion) for channel in chosen.channels]
        claims = [deliveries.claim(session.db, key, session.now, session.now) for key in keys]
    message = Message(digest.test_message(chosen.words), session.user.name, chosen)
    outcomes = [attempt(claimed, message, session.now) for claimed in claims if claimed]
    for outcome in outcomes:
        deliveries.record(session.db, outcome)
    return Tested([each.logged(session.words) for each in outcomes])
