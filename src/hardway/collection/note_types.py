"""Card types: the fields that a flashcard has, and the templates that make its cards."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple

from hardway.accounts import Session
from hardway.base.errors import NotFoundError
from hardway.base.language import Phrase
from hardway.markup import TextFormat, templates


class Template(NamedTuple):
    name: str
    front: str
    back: str


@dataclass(frozen=True)
class NoteType:
    name: str
    fields: tuple[str, ...]
    templates: tuple[Template, ...]
    is_cloze: bool = False  # one template, and a card for each numbered deletion
    built_in_as: str | None = None

    @cached_property
    def id(self) -> str:
        return self.built_in_as or hashlib.sha256(self.dumps().encode()).hexdigest()[:16]

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    def template(self, ordinal: int) -> Template:
        return self.templates[0 if self.is_cloze else min(ordinal, len(self.templates)) - 1]

    @property
    def text_format(self) -> TextFormat:
        """What a new flashcard of this type is written in."""
        return TextFormat.MARKDOWN if self.built_in_as else TextFormat.HTML

    def card_name(self, ordinal: int, translate: Callable[[str], str] = str) -> str:
        name = f"c{ordinal}" if self.is_cloze else self.template(ordinal).name
        return translate(name) if isinstance(name, Phrase) else name

    def ordinals(self, fields: Mapping[str, str]) -> tuple[int, ...]:
        """The cards that these fields make."""
        if self.is_cloze:
            return tuple(templates.cloze_ordinals(self.templates[0].front, fields))
        numbered = enumerate(self.templates, start=1)
        return tuple(n for n, template in numbered if templates.makes_card(template.front, fields))


FRONT, BACK, SOURCE = _FIELDS = ("Front", "Back", "Source")
_FORWARD = Template(Phrase("Forward"), "{{Front}}", "{{FrontSide}}<hr>{{Back}}")
_REVERSE = Template(Phrase("Reverse"), "{{Back}}", "{{FrontSide}}<hr>{{Front}}")
_DELETION = Template("Cloze", "{{cloze:Front}}", "{{cloze:Front}}{{#Back}}<hr>{{Back}}{{/Back}}")

BASIC = NoteType(Phrase("Basic"), _FIELDS, (_FORWARD,), built_in_as="basic")
REVERSED = NoteType(Phrase("Reversed"), _FIELDS, (_FORWARD, _REVERSE), built_in_as="reversed")
CLOZE = NoteType(Phrase("Cloze"), _FIELDS, (_DELETION,), is_cloze=True, built_in_as="cloze")
BUILT_IN = {card_type.id: card_type for card_type in (BASIC, REVERSED, CLOZE)}

_known = dict(BUILT_IN)  # an id is a hash of the definition, so none can go stale


def get(session: Session, type_id: str) -> NoteType:
    if type_id not in _known:
        stored = session.db.value("SELECT definition FROM card_types WHERE id = ?", (type_id,))
        if stored is None:
            raise NotFoundError(
                "{name} is not a card type; choose basic, reversed or cloze.", name=type_id
            )
        parts = json.loads(stored)
        made = tuple(Template(*template) for template in parts["templates"])
        _known[type_id] = NoteType(parts["name"], tuple(parts["fields"]), made, parts["is_cloze"])
    return _known[type_id]


def keep(session: Session, card_type: NoteType) -> None:
    """Store a type that came with an import, before any flashcard of that type."""
    if not card_type.built_in_as:
        with session.write(Phrase("Add entries")) as operation:
            operation.put("card_types", {"id": card_type.id, "definition": card_type.dumps()})
