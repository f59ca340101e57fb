"""Getting in: by a password, by a link that sets one, or by pairing.

Each way returns the secret for the browser's cookie. Hashing is slow, so it is done before the
write, which then checks that nothing has changed meanwhile.
"""

from collections.abc import Collection

from hardway.accounts import access, audit, credentials, links, passwords, throttle, users
from hardway.accounts.credentials import LASTING, Holder, Kind
from hardway.accounts.session import Session
from hardway.base.errors import HardwayError, LoginError, NotFoundError
from hardway.base.language import Phrase
from hardway.storage import Database

SETS_A_PASSWORD = (Kind.INVITATION, Kind.RESET)
PAIRS = (Kind.PAIRING, Kind.WELCOME)
LINKS = (*SETS_A_PASSWORD, *PAIRS, Kind.ADDRESS)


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


def password_link(session: Session, user_id: int, url: str) -> str:
    """An invitation, or a reset for someone who has a password. Earlier links stop working."""
    access.require_operator(session)
    account = users.account(session, user_id)
    if account.state == "disabled":
        raise HardwayError("{name} is disabled; enable the account first.", name=account.name)
    kind = Kind.INVITATION if account.state == "invited" else Kind.RESET
    with session.db.transaction():
        audit.record(session.db, session.user.id, Phrase("Make a password link"), account.name)
        credentials.revoke_all(session.db, user_id, SETS_A_PASSWORD)
        return links.make(Session(session.db, user_id), kind, url)


def link_holder(db: Database, secret: str, kinds: tuple[Kind, ...]) -> Holder:
    """Looking does not use a link up."""
    if holder := credentials.holder_of(db, secret, kinds):
        return holder
    raise NotFoundError("This link has been used or is out of date; ask for a new one.")


def choose_password(db: Database, secret: str, password: str, browser: str) -> str:
    hashed = passwords.hashed(password, link_holder(db, secret, SETS_A_PASSWORD).user.name)
    with db.transaction():
        session = Session(db, link_holder(db, secret, SETS_A_PASSWORD).user)
        _store_password(session, hashed)
        return credentials.issue(session, Kind.LOGIN, browser)[1]


def pair(db: Database, secret: str, name: str) -> str:
    with db.transaction():
        holder = link_holder(db, secret, PAIRS)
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
