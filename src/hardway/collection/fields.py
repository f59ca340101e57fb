"""How a kind of entry declares what people write in it.

A kind lists its `Field`s once. Its form, flags, request body, import columns and exports are made
from that list, and the functions below tidy, store and read the plain text ones.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from hardway.base.language import Phrase
from hardway.collection import text
from hardway.collection.entry import Content


class Shape(Enum):
    TEXT = auto()  # Markdown of any length; one of `Content.fields`
    LINE = auto()  # the same, but typed and shown on one line
    LABEL = auto()  # a short value to filter and count by; one of `Content.facets`
    # The kind itself says where these are stored:
    NAME = auto()  # a word that the kind interprets, such as a book or a level
    TAGS = auto()
    DAY = auto()
    PHOTOS = auto()  # media names


@dataclass(frozen=True)
class Field:
    name: str  # its attribute, and its key in a request
    label: Phrase  # on pages; in English it heads the column of an export
    shape: Shape
    help: str = ""  # for --help, OpenAPI and MCP
    flags: tuple[str, ...] = ()  # if not just `--name`
    headers: tuple[str, ...] = ()  # what other people's tables call it, best first
    required: bool = False  # an imported table must have a column for it

    @property
    def key(self) -> str:
        """In replies, exports and `--map`."""
        return "date" if self.name == "day" else self.name

    @property
    def is_plain(self) -> bool:
        """Whether it is text that is stored, searched and shown with no code of its own."""
        return self.shape in (Shape.TEXT, Shape.LINE, Shape.LABEL)

    def tidied(self, value: Any) -> Any:
        match self.shape:
            case Shape.TEXT | Shape.LINE:
                return text.tidy(value)
            case Shape.LABEL:
                return text.label(value)
            case Shape.TAGS:
                return text.tags(value)
            case Shape.PHOTOS:
                return tuple(dict.fromkeys(value))
        return value


def of_shape(fields: Iterable[Field], *shapes: Shape) -> tuple[Field, ...]:
    return tuple(field for field in fields if field.shape in shapes)


def filled(fields: Iterable[Field], written: object) -> dict[str, Any]:
    """By name, those of the fields that are not blank in `written`."""
    return {field.name: value for field in fields if (value := getattr(written, field.name))}


def stored(fields: Iterable[Field], content: Content) -> dict[str, Any]:
    """By name, the plain fields that `content` holds."""
    held = {**content.facets, **content.fields}
    return {
        field.name: held[field.name] for field in fields if field.name in held and field.is_plain
    }


def tidied_extra(extra: dict[str, str]) -> dict[str, str]:
    """An import's unknown columns, without the blank ones."""
    return {text.tidy(name): kept for name, cell in extra.items() if (kept := text.tidy(cell))}


def headers(listed: str) -> tuple[str, ...]:
    """Header names, from a list with a comma and a space after each."""
    return tuple(listed.split(", "))
