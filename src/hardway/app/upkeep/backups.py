"""The backups in the data folder, as commands and the API give them."""

from dataclasses import dataclass

from hardway.accounts import Session, access, audit
from hardway.base.language import Phrase
from hardway.storage import backups
from hardway.storage.store import sort_out_backups


@dataclass(frozen=True)
class Kept:
    at: str
    reason: str
    file: str


@dataclass(frozen=True)
class Made:
    name: str


def listed() -> list[Kept]:
    """The newest first. It needs no session, since the store may be lost."""
    sort_out_backups()
    return [Kept(each.at.isoformat(), each.reason, str(each.path)) for each in backups.listed()]


def make(session: Session) -> Made:
    access.require_operator(session)
    name = backups.back_up(session.db, "by-hand").name
    audit.record_copying(session.db, session.user.id, Phrase("Make a backup"), name)
    return Made(name)
