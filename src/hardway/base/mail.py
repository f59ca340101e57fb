"""Sending mail through the operator's SMTP server.

The settings come from the environment and go nowhere else: no error names the login.
"""

import os
import re
import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr

from hardway.base import clock
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.base.reasons import with_reason

TIMEOUT_SECONDS = 15  # for each step of the conversation
_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_ADDRESS = re.compile(rf"(?!.*=\?){_ATOM}(\.{_ATOM})*@[\w-]+(\.[\w-]+)*", re.ASCII)
_LONGEST_ADDRESS = 254
# Exchange Online's codes for a password login that is switched off, and Gmail's.
_NO_PASSWORDS = re.compile(r"5\.7\.(30|9)\b|5\.7\.139.*disabled", re.DOTALL)
_USE_A_RELAY = Phrase(
    "The mail server does not take an account’s password; use an app password or a relay, as the manual’s Reminders page says."
)


class SendingError(HardwayError):
    """A message was not sent. It may be worth trying again."""


class RefusedError(SendingError):
    """The other side has refused this message for good."""


@dataclass(frozen=True)
class _Server:
    host: str
    port: int
    security: str
    sender: Address
    user: str = field(repr=False)
    password: str = field(repr=False)


def configured() -> bool:
    return bool(_variable("HOST"))


def link(path: str) -> str | None:
    """The public address of a page, if the operator has said where the server is."""
    base = os.environ.get("HARDWAY_URL", "").strip().rstrip("/")
    return base + path if base else None


def checked_address(typed: str) -> str:
    """One plain address, with its domain in ASCII."""
    local, at, domain = typed.strip().rpartition("@")
    with suppress(UnicodeError):
        address = local + at + domain.encode("idna").decode().lower()
        if len(address) <= _LONGEST_ADDRESS and _ADDRESS.fullmatch(address):
            return address
    raise HardwayError(
        "{typed} is not an email address; give one such as ada@example.org.", typed=typed[:80]
    )


def header_text(text: str) -> str:
    """Text that stays text in a header: one line, with nothing that reads as an encoded word."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip().replace("=?", "= ?")


def send(to: str, subject: str, text: str) -> None:
    """Returns once the server has accepted the message. Never call it inside a write."""
    server = _server()
    message = EmailMessage(policy.SMTP.clone(cte_type="7bit"))
    message["From"] = server.sender
    message["To"] = checked_address(to)
    message["Subject"] = header_text(subject)
    message["Date"] = format_datetime(clock.now())
    message["Message-ID"] = make_msgid(domain=server.sender.domain)
    message["Auto-Submitted"] = "auto-generated"  # so that no out-of-office reply comes back
    message.set_content(text)
    try:
        _hand_over(server, message)
    except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors are OSErrors
        raise _explained(server, error) from None


def _hand_over(server: _Server, message: EmailMessage) -> None:
    # smtplib's own context accepts any certificate.
    context = None if server.security == "none" else ssl.create_default_context()
    place, me = (server.host, server.port), server.sender.domain
    smtp = (
        smtplib.SMTP_SSL(*place, me, timeout=TIMEOUT_SECONDS, context=context)
        if server.security == "tls"
        else smtplib.SMTP(*place, me, timeout=TIMEOUT_SECONDS)
    )
    with closing(smtp):
        if server.security == "starttls":
            smtp.starttls(context=context)
        if server.user:
            _log_in(smtp, server)
        smtp.send_message(message)
        with suppress(OSError):  # it is sent, however the goodbye goes
            smtp.quit()


def _log_in(smtp: smtplib.SMTP, server: _Server) -> None:
    """`SMTP.login` reports its last try, by which time the server has often hung up."""
    smtp.ehlo_or_helo_if_needed()
    if not smtp.has_extn("auth"):
        raise smtplib.SMTPNotSupportedError
    smtp.user, smtp.password = server.user, server.password
    offered, refusals = smtp.esmtp_features["auth"].upper().split(), []
    for name in (name for name in ("PLAIN", "LOGIN", "CRAM-MD5") if name in offered):
        try:
            smtp.auth(name, getattr(smtp, f"auth_{name.lower().replace('-', '_')}"))
            return
        except OSError as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else SendingError(_USE_A_RELAY)


def _explained(server: _Server, error: OSError | UnicodeError) -> SendingError:
    wrong_login = SendingError(
        "The mail server refused the login; check HARDWAY_SMTP_USER and HARDWAY_SMTP_PASSWORD."
    )
    later = SendingError("The mail server did not take the message.")
    never = RefusedError("The mail server refused the message.")
    match error:
        case UnicodeEncodeError():
            return wrong_login
        case smtplib.SMTPRecipientsRefused():
            [(code, reply)] = error.recipients.values()
            return _answered(server, never if code >= 500 else later, code, reply)
        case smtplib.SMTPAuthenticationError(smtp_code=code) if code >= 500:
            return _answered(server, wrong_login, code, error.smtp_error)
        case smtplib.SMTPDataError(smtp_code=code) if code >= 500:
            return _answered(server, never, code, error.smtp_error)
        case smtplib.SMTPResponseException():
            return _answered(server, later, error.smtp_code, error.smtp_error)
        case smtplib.SMTPNotSupportedError():
            return SendingError(
                "The mail server does not offer the encryption or login asked for; check HARDWAY_SMTP_SECURITY."
            )
        case ssl.SSLCertVerificationError():
            return SendingError(
                "The mail server's certificate is not trusted: {cause}.",
                cause=error.verify_message.rstrip("."),
            )
    cause = getattr(error, "strerror", None) or error
    return SendingError("The mail server cannot be reached: {cause}.", cause=str(cause))


def _answered(server: _Server, advice: SendingError, code: int, reply: bytes | str) -> SendingError:
    said = f"{code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"
    if _NO_PASSWORDS.search(said):
        advice = SendingError(_USE_A_RELAY)
    if not server.user:
        return with_reason(advice, said, [])
    # A server that does not understand a line repeats it, and a login travels in base 64.
    sent = (server.user, server.password, f"\0{server.user}\0{server.password}")
    secrets = [server.password, *(b64encode(os.fsencode(each)).decode() for each in sent)]
    return with_reason(advice, said.replace(server.user, "…"), secrets)


def _server() -> _Server:
    if not configured():
        raise SendingError("Mail is not set up; whoever runs Hardway must set HARDWAY_SMTP_HOST.")
    port, user = _variable("PORT"), _variable("USER")
    security = _variable("SECURITY").lower() or ("tls" if port == "465" else "starttls")
    if security not in _PORTS:
        raise SendingError("HARDWAY_SMTP_SECURITY must be starttls, tls or none.")
    if port and not (port.isdecimal() and 0 < int(port) < 2**16):
        raise SendingError("HARDWAY_SMTP_PORT must be a number from 1 to 65535.")
    if user and security == "none":
        raise SendingError(
            "A login is never sent unencrypted; set HARDWAY_SMTP_SECURITY to starttls or tls."
        )
    name, address = parseaddr(_variable("FROM") or user)
    if not _ADDRESS.fullmatch(address):
        raise SendingError("HARDWAY_SMTP_FROM must be the address that mail is sent from.")
    sender = Address(header_text(name) or "Hardway", addr_spec=address)
    password = os.environ.get("HARDWAY_SMTP_PASSWORD", "")
    return _Server(
        _variable("HOST"), int(port or _PORTS[security]), security, sender, user, password
    )


def _variable(name: str) -> str:
    return os.environ.get(f"HARDWAY_SMTP_{name}", "").strip()
