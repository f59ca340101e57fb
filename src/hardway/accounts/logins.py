"""Getting in: by a password, by a link that sets one, or by pairing.

The operator lets people in, and each way then returns the secret for the browser's cookie.
Hashing is slow, so it is done before the write, which then checks that nothing has changed meanwhile.
"""

from collections.abc import Collection
from dataclasses import dataclass

from hardway.accounts import access, audit, credentials, links, passwords, roster, throttle, users
from hardway.accounts.credentials import LASTING, Kind
from hardway.accounts.session import Session
from hardway.accounts.users import Account
from hardway.base.errors import HardwayError, LoginError
from hardway.base.language import Phrase
from hardway.storage import Database

SETS_A_PASSWORD = (Kind.INVITATION, Kind.RESET)
PAIRS = (Kind.PAIRING, Kind.WELCOME)
LINKS = (*SETS_A_PASSWORD, *PAIRS, Kind.ADDRESS)


@dataclass(frozen=True)
class LinkedAccount(Account):
    link: str | None  # at which to choose a password; null if one was given


def add_user(
    session: Session,
    name: str,
    email: str | None,
    url: str,
    *,
    operator: bool = False,
    password: str | None = None,
    may_be_first: bool = False,
) -> LinkedAccount:
    """The first account takes the store over, which is for whoever has the machine to decide."""
    if not may_be_first:
        users.require_accounts(session.db)
    with session.write(Phrase("Add a user"), name, undoable=False):
        return let_in(session, users.add(session, name, email, operator=operator).id, url, password)


def add_users(session: Session, people: str, url: str) -> list[LinkedAccount]:
    """An account and an invitation for each line of a roster, or for none if one is refused."""
    lines = roster.read(people)
    if nameless := next((line.email for line in lines if not line.name), None):
        raise HardwayError("“{line}” needs a name, and one email address at most.", line=nameless)
    with session.write(Phrase("Add a user"), undoable=False):
        return [add_user(session, name, email, url) for name, email in lines]


def let_in(session: Session, user_id: int, url: str, password: str | None = None) -> LinkedAccount:
    """Set someone's password, or make them an invitation or a reset. Earlier links stop working."""
    access.require_operator(session)
    account, theirs = users.account(session, user_id), Session(session.db, user_id)
    if password is not None:
        set_password(theirs, password)
        return LinkedAccount(**vars(users.account(session, user_id)), link=None)
    if account.state == "disabled":
        raise HardwayError("{name} is disabled; enable the account first.", name=account.name)
    kind = Kind.INVITATION if account.state == "invited" else Kind.RESET
    with session.db.transaction():
        audit.record(session.db, session.user.id, Phrase("Make a password link"), account.name)
        credentials.revoke_all(session.db, user_id, SETS_A_PASSWORD)
        return LinkedAccount(**vars(account), link=links.make(theirs, kind, url))


def log_in(db: Database, name: str, password: str, address: str, browser: str) -> str:
    wrong = LoginError("That name and password do not match.")
    with throttle.guessing(db, users.handle_of(name), address):
        user = users.find(db, name)
        stored = _stored_password(db, user.id) if user else None
        if not passwords.matches(stored, password) or not (user and stored):
            # What was typed is left out: it is often a password in the wrong field.
            audit.record(db, user.id if user else None, Phrase("Fail to log in"), address)
            raise wrong
    renewed = passwords.renewed(stored, password)
    with db.transaction():
        if _stored_password(db, user.id) != stored:
            raise wrong
        if renewed:
            db.execute("UPDATE users SET password = ? WHERE id = ?", (renewed, user.id))
        audit.record(db, user.id, Phrase("Log in"), address)
        return credentials.issue(Session(db, user), Kind.LOGIN, browser)[1]


def confirm(session: Session, password: str, address: str) -> None:
    """Before a change that would let whoever found a browser logged in keep the account."""
    with throttle.guessing(session.db, session.user.handle or "", address):
        if not passwords.matches(_stored_password(session.db, session.user.id), password):
            raise HardwayError("That is not your current password.")


def set_password(session: Session, password: str, *, keep: Collection[int] = ()) -> None:
    """Ends all that stands for the user, except the credentials whose ids are in `keep`."""
    _store_password(session, passwords.hashed(password, session.user.name), keep)


def change_password(
    session: Session, current: str, password: str, address: str, keep: Collection[int]
) -> None:
    access.require_own_login(session)
    confirm(session, current, address)
    set_password(session, password, keep=keep)


def choose_password(db: Database, secret: str, password: str, browser: str) -> str:
    hashed = passwords.hashed(password, links.holder(db, secret, SETS_A_PASSWORD).user.name)
    with db.transaction():
        session = Session(db, links.holder(db, secret, SETS_A_PASSWORD).user)
        _store_password(session, hashed)
        return credentials.issue(session, Kind.LOGIN, browser)[1]


def pair(db: Database, secret: str, name: str) -> str:
    with db.transaction():
        holder = links.holder(db, secret, PAIRS)
        credentials.discard(db, secret)
        audit.record(db, holder.user.id, Phrase("Pair a device"), name)
        kind = Kind.DEVICE if holder.kind is Kind.PAIRING else Kind.LOGIN
        return credentials.issue(Session(db, holder.user), kind, name)[1]


def _stored_password(db: Database, user_id: int) -> str | None:
    stored: str | None = db.value(
        "SELECT password FROM users WHERE id = ? AND disabled = 0", (user_id,)
    )
    return stored


def _store_password(session: Session, hashed: str, keep: Collection[int] = ()) -> None:
    user = session.user
    with session.write(Phrase("Set a password"), user.name, undoable=False) as operation:
        # A first password replaces none that leaked, so the first owner's phone stays paired.
        is_first = _stored_password(session.db, user.id) is None
        credentials.revoke_all(session.db, user.id, LINKS)
        credentials.revoke_all(session.db, user.id, [Kind.LOGIN] if is_first else LASTING, but=keep)
        operation.update("users", [{"id": user.id, "password": hashed}])
        audit.record(session.db, user.id, operation.label)
