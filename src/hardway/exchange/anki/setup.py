"""A collection's note types, decks and options: JSON in old schemas, protobuf in new ones."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Any

from hardway.base.language import Phrase
from hardway.collection.books import SEPARATOR
from hardway.collection.note_types import NoteType, Template
from hardway.exchange.anki.presets import changed_in_json, changed_in_message
from hardway.exchange.anki.wire import Message

TABLES = {"config", "deck_config", "decks", "fields", "notetypes", "templates"}
NO_LIMIT = 9999  # cards a day: the most that Anki allows

_LAST_JSON_SCHEMA = 11
_USUAL_LEARN_AHEAD = 1200  # seconds


@dataclass(frozen=True)
class Options:
    new_per_day: int = 20
    reviews_per_day: int = 200
    retention: float = 0.9
    parameters: tuple[float, ...] = ()
    preset: str = ""  # its name
    left_out: tuple[Phrase, ...] = ()  # a note for each changed option that has no equivalent

    def overridden(self, **own: Any) -> "Options":
        """A deck may set some of its preset's options for itself."""
        return replace(self, **{name: value for name, value in own.items() if value is not None})


@dataclass(frozen=True)
class OneDay:
    """A number that holds on one of Anki's numbered days."""

    day: int | None = None
    value: int = 0

    def on(self, day: int, otherwise: int) -> int:
        return self.value if day == self.day else otherwise


@dataclass(frozen=True)
class Deck:
    path: str
    description: str = ""  # HTML
    options: Options = Options()
    filtered: bool = False
    new_today: OneDay = OneDay()  # limits for "Today only"
    reviews_today: OneDay = OneDay()
    new_studied: OneDay = OneDay()  # what has been used of the limits, subdecks included
    reviewed: OneDay = OneDay()

    @property
    def is_outermost(self) -> bool:
        return SEPARATOR not in self.path


@dataclass(frozen=True)
class Setup:
    note_types: Mapping[int, NoteType]
    decks: Mapping[int, Deck]
    created: int  # seconds; due days are counted from its date
    minutes_west: int | None  # of UTC, where and when it was created
    rollover_hour: int | None  # a deck's package leaves this out
    first_scheduler: bool
    fsrs: bool
    new_ignores_review_limit: bool
    learn_ahead: int  # seconds before a learning step at which Anki counts its card
    custom_scheduling: bool


def read(db: Connection) -> Setup:
    """Whatever Python raises for a missing key or a wrong type means a damaged collection."""
    version, created, config, note_types, decks, presets = db.execute(
        "SELECT ver, crt, conf, models, decks, dconf FROM col"
    ).fetchone()
    if version <= _LAST_JSON_SCHEMA:
        config = json.loads(config or "{}")
        note_types = _json_note_types(json.loads(note_types))
        decks = _json_decks(json.loads(decks), json.loads(presets or "{}"))
    else:
        config = {key: json.loads(value) for key, value in db.execute(_CONFIG)}
        note_types, decks = _note_types(db), _decks(db)
    return Setup(
        dict(note_types),
        dict(decks),
        int(created),
        _optional(config.get("creationOffset")),
        _optional(config.get("rollover")),
        first_scheduler=config.get("schedVer", 1) == 1,
        fsrs=bool(config.get("fsrs")),
        new_ignores_review_limit=bool(config.get("newCardsIgnoreReviewLimit")),
        learn_ahead=int(config.get("collapseTime", _USUAL_LEARN_AHEAD) or 0),
        custom_scheduling=bool(str(config.get("cardStateCustomizer") or "").strip()),
    )


_CONFIG = """SELECT key, val FROM config WHERE key IN
             ('creationOffset', 'rollover', 'schedVer', 'fsrs', 'newCardsIgnoreReviewLimit',
              'collapseTime', 'cardStateCustomizer')"""


def _json_note_types(models: dict[str, Any]) -> Iterator[tuple[int, NoteType]]:
    for type_id, model in models.items():
        fields = tuple(str(field["name"]) for field in model["flds"])
        templates = tuple(
            Template(*(str(each[key]) for key in ("name", "qfmt", "afmt")))
            for each in model["tmpls"]
        )
        name, css, number = str(model["name"]), str(model.get("css", "")), int(type_id)
        is_cloze = model.get("type") == 1
        yield number, NoteType(name, fields, templates, is_cloze, css=css, anki_id=number)


def _json_decks(decks: dict[str, Any], presets: dict[str, Any]) -> Iterator[tuple[int, Deck]]:
    for deck_id, deck in decks.items():
        preset = presets.get(str(deck.get("conf"))) or presets.get("1") or {}
        fits = (preset.get(key) for key in ("fsrsParams6", "fsrsParams5", "fsrsWeights"))
        per_cent = _optional(deck.get("desiredRetention"))
        options = Options().overridden(
            new_per_day=_optional(preset.get("new", {}).get("perDay")),
            reviews_per_day=_optional(preset.get("rev", {}).get("perDay")),
            retention=float(preset.get("desiredRetention") or 0) or None,
            parameters=tuple(map(float, next(filter(None, fits), ()))),
            preset=str(preset.get("name", "")),
            left_out=changed_in_json(preset),
        )
        options = options.overridden(
            new_per_day=_optional(deck.get("newLimit")),
            reviews_per_day=_optional(deck.get("reviewLimit")),
            retention=per_cent / 100 if per_cent else None,
        )
        description = str(deck.get("desc") or "")
        limits = (_json_limit(deck.get(key)) for key in ("newLimitToday", "reviewLimitToday"))
        used = (_json_count(deck.get(key)) for key in ("newToday", "revToday"))
        name, filtered = str(deck["name"]), bool(deck.get("dyn"))
        yield int(deck_id), Deck(name, description, options, filtered, *limits, *used)


def _json_limit(limit: Any) -> OneDay:
    return _json_count(
        [limit.get("today"), limit.get("limit")] if isinstance(limit, dict) else None
    )


def _json_count(pair: Any) -> OneDay:
    match pair:
        case [int(day), int(value)]:
            return OneDay(day, value)
    return OneDay()


def _note_types(db: Connection) -> Iterator[tuple[int, NoteType]]:
    fields: dict[int, list[str]] = {}
    for type_id, name in db.execute("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
        fields.setdefault(type_id, []).append(str(name))
    templates: dict[int, list[Template]] = {}
    for type_id, name, blob in db.execute(
        "SELECT ntid, name, config FROM templates ORDER BY ntid, ord"
    ):
        sides = Message(blob)
        templates.setdefault(type_id, []).append(Template(str(name), sides.text(1), sides.text(2)))
    for type_id, name, blob in db.execute("SELECT id, name, config FROM notetypes"):
        config = Message(blob)
        parts = tuple(fields.get(type_id, ())), tuple(templates.get(type_id, ()))
        is_cloze, css = config.number(1) == 1, config.text(3)
        yield type_id, NoteType(str(name), *parts, is_cloze, css=css, anki_id=type_id)


def _decks(db: Connection) -> Iterator[tuple[int, Deck]]:
    presets = {
        preset_id: _preset(str(name), Message(blob))
        for preset_id, name, blob in db.execute("SELECT id, name, config FROM deck_config")
    }
    for deck_id, name, *blobs in db.execute("SELECT id, name, common, kind FROM decks"):
        common, kind = map(Message, blobs)
        normal = kind.message(1)
        options = (presets.get(normal.number(1)) or presets.get(1) or Options()).overridden(
            new_per_day=normal.optional(7),
            reviews_per_day=normal.optional(6),
            retention=next(iter(normal.floats(10)), None),
        )
        path = name.replace("\x1f", SEPARATOR)
        limits = (_limit(normal, field) for field in (9, 8))
        used = (OneDay(common.number(3), common.number(field)) for field in (4, 5))
        yield deck_id, Deck(path, normal.text(4), options, 2 in kind, *limits, *used)


def _limit(deck: Message, field: int) -> OneDay:
    limit = deck.message(field)
    return OneDay(limit.number(2), limit.number(1)) if field in deck else OneDay()


def _preset(name: str, config: Message) -> Options:
    return Options().overridden(
        new_per_day=config.number(9),
        reviews_per_day=config.number(10),
        retention=next(iter(config.floats(37)), None),
        parameters=tuple(config.floats(6) or config.floats(5) or config.floats(3)),  # newest first
        preset=name,
        left_out=changed_in_message(config),
    )


def _optional(value: Any) -> int | None:
    return None if value in (None, "") else int(value)
