"""One-time links, and their QR codes."""

import io

from hardway.accounts import credentials
from hardway.accounts.credentials import Kind
from hardway.accounts.session import Session

_PAGES = {
    Kind.INVITATION: "join",
    Kind.RESET: "reset",
    Kind.ADDRESS: "confirm",
    Kind.PAIRING: "pair",
    Kind.WELCOME: "pair",
}


def make(session: Session, kind: Kind, url: str, label: str = "") -> str:
    """Browsers send nothing after the #, so no log, referrer or link preview sees the secret."""
    _credential, secret = credentials.issue(session, kind, label)
    return f"{url}/{_PAGES[kind]}#{secret}"


def qr_code(text: str) -> str:
    """For a terminal. The colours are set, since a light theme would invert the code."""
    import segno

    drawn = io.StringIO()
    segno.make_qr(text).terminal(drawn, compact=True)
    return "\n".join(f"\x1b[97;40m{line}\x1b[0m" for line in drawn.getvalue().splitlines())
