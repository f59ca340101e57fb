"""One attempt at one delivery. No transaction may be open: the other side can be slow."""

import uuid
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from hardway.accounts import Session
from hardway.app.reminders import choices, deliveries, digest, webhook
from hardway.app.reminders.choices import Channel, Choices
from hardway.app.reminders.deliveries import Delivery, Key, State
from hardway.app.reminders.digest import Digest
from hardway.app.reminders.send_times import BACK_OFF, MOST_ATTEMPTS
from hardway.base import mail
from hardway.base.errors import HardwayError
from hardway.base.language import Translator
from hardway.base.mail import RefusedError

_TESTS_AN_HOUR = 6  # a user chooses the address, and it could be a stranger's


@dataclass(frozen=True)
class Letter:
    """A digest with all that sending it needs, so that the database can be let go meanwhile."""

    digest: Digest
    name: str
    choices: Choices


def available() -> list[Channel]:
    """The channels that the operator has set up for this process."""
    ready = {Channel.EMAIL: mail.configured(), Channel.WEBHOOK: webhook.configured()}
    return [channel for channel in Channel if ready[channel]]


def attempt(claimed: Delivery, letter: Letter, expires: datetime) -> Delivery:
    """Send, and return what to record."""
    subject, text = letter.digest.subject, letter.digest.text
    claimed = replace(claimed, subject=subject)
    try:
        if claimed.key.channel is Channel.WEBHOOK:  # shared, so it says whom it is for
            webhook.post(" · ".join(filter(None, [letter.name, subject])), text)
        elif letter.choices.email:
            mail.send(letter.choices.email, subject, text)
        else:
            raise RefusedError("Reminders by email need an email address that is confirmed.")
    except HardwayError as error:
        return failed(claimed, error, letter.choices.words, expires)
    return replace(claimed, state=State.SENT, topics=letter.digest.topics)


def failed(
    claimed: Delivery, error: HardwayError, words: Translator, expires: datetime
) -> Delivery:
    claimed = replace(claimed, error=words.error(error))
    if claimed.attempts < MOST_ATTEMPTS and not isinstance(error, RefusedError):
        retry_at = claimed.at + BACK_OFF[claimed.attempts - 1]
        if retry_at < expires:
            return replace(claimed, retry_at=retry_at)
    return replace(claimed, state=State.FAILED)


def send_test(session: Session) -> list[Delivery]:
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
    letter = Letter(digest.trial(chosen.words), session.user.name, chosen)
    outcomes = [attempt(claimed, letter, session.now) for claimed in claims if claimed]
    for outcome in outcomes:
        deliveries.record(session.db, outcome)
    return outcomes
