"""A user's language and study day, and the small preferences that features keep."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from hardway.accounts.session import Session, read_user
from hardway.base.errors import HardwayError
from hardway.base.language import LANGUAGES, Phrase

Theme = Literal["", "light", "dark"]  # empty follows the system


@dataclass(frozen=True)
class UserSettings:
    language: str | None  # null follows the browser
    time_zone: str | None  # null follows the server
    rollover_hour: int
    theme: Theme


def read(session: Session) -> UserSettings:
    user, theme = read_user(session.db, session.user.id), preference(session, "theme", "")
    return UserSettings(user.language, user.time_zone, user.rollover_hour, theme)


def change(
    session: Session,
    *,
    language: str | None = None,
    time_zone: str | None = None,
    rollover_hour: int | None = None,
    theme: Theme | None = None,
) -> UserSettings:
    """None leaves a setting alone; an empty language or zone follows the browser or machine."""
    row: dict[str, object] = {"id": session.user.id}
    if language is not None:
        if language and language not in LANGUAGES:
            raise HardwayError("The language must be en, zh-Hans or zh-Hant.")
        row["language"] = language or None
    if time_zone is not None:
        from zoneinfo import available_timezones

        if time_zone and time_zone not in available_timezones():
            raise HardwayError(
                "{name} is not a time zone; give one such as Europe/Berlin.", name=time_zone
            )
        row["time_zone"] = time_zone or None
    if rollover_hour is not None:
        if not 0 <= rollover_hour <= 23:
            raise HardwayError("A study day must start at an hour from 0 to 23.")
        row["rollover_hour"] = rollover_hour
    with session.write(Phrase("Change settings")) as operation:
        operation.update("users", [row])
        if theme is not None:
            prefer(session, "theme", theme)
    return read(session)


def change_email(session: Session, address: str | None) -> None:
    """Only for a user with no account: password resets go to an account's, so it is confirmed."""
    if session.user.handle is not None:
        raise HardwayError("Change your email address on your account page.")
    with session.write(Phrase("Change settings"), personal=True) as operation:
        operation.update("users", [{"id": session.user.id, "email": address}])


def preference(session: Session, name: str, default: Any = None) -> Any:
    stored = session.db.value(
        "SELECT value FROM preferences WHERE user_id = ? AND name = ?", (session.user.id, name)
    )
    return default if stored is None else json.loads(stored)


def prefer(session: Session, name: str, value: Any, *, undoable: bool = True) -> None:
    with session.write(Phrase("Change settings"), undoable=undoable, personal=True) as operation:
        row = {"user_id": session.user.id, "name": name, "value": json.dumps(value)}
        operation.put("preferences", row)


def drop_preference(session: Session, name: str) -> None:
    with session.write(Phrase("Change settings"), personal=True) as operation:
        operation.delete("preferences", {"user_id": session.user.id, "name": name})
