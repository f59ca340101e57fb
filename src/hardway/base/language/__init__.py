"""English, Simplified and Traditional Chinese. Messages are `str.format` templates in English."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

from hardway.base.errors import HardwayError

LANGUAGES = {"en": "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文"}
CATALOGS = Path(__file__).with_name("catalogs")


class Phrase(str):
    """English text that is translated where it is shown, even as a value in another message."""

    __slots__ = ()


@dataclass(frozen=True)
class Translator:
    language: str = "en"

    def gettext(self, message: str, /, **values: object) -> str:
        text = catalog(self.language).get(message, message)
        if not values:
            return text
        return text.format(**{name: self._value(value) for name, value in values.items()})

    def _value(self, value: object) -> object:
        if isinstance(value, HardwayError):
            return self.error(value)
        return self.gettext(value) if isinstance(value, Phrase) else value

    def ngettext(self, singular: str, plural: str, n: int, /, **values: object) -> str:
        """The count is `{n}`. Chinese has one form, filed under the singular."""
        message = plural if self.language == "en" and n != 1 else singular
        return self.gettext(message, n=f"{n:,}", **values)

    def error(self, error: HardwayError) -> str:
        return self.gettext(error.template, **error.values)

    def day(self, day: date, skeleton: str = "yMMMd") -> str:
        """A date in the reader's order; `skeleton` lists the parts, in CLDR's letters."""
        from babel.dates import format_skeleton

        return format_skeleton(skeleton, day, locale=self.language.replace("-", "_"))


@cache
def catalog(language: str) -> dict[str, str]:
    """Every message of a language, from all the `.po` files in its folder."""
    messages: dict[str, str] = {}
    for path in sorted((CATALOGS / language).glob("*.po")):
        from babel.messages.pofile import read_po

        with path.open("rb") as file:
            for entry in read_po(file):
                if entry.id and entry.string:
                    messages[_first(entry.id)] = _first(entry.string)
    return messages


def _first(forms: str | tuple[str, ...] | list[str]) -> str:
    return forms if isinstance(forms, str) else forms[0]


def negotiate(accept_language: str) -> str:
    """The first language that we have in a browser's `Accept-Language`, which lists best first."""
    for choice in accept_language.lower().split(","):
        language, *subtags = choice.partition(";")[0].strip().split("-")
        if language == "en":
            break
        if language == "zh":
            traditional = {"hant", "tw", "hk", "mo"} & set(subtags) and "hans" not in subtags
            return "zh-Hant" if traditional else "zh-Hans"
    return "en"
