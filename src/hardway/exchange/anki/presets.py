"""The options of Anki's presets that have no equivalent here, and whether a preset changed them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from hardway.base.language import Phrase
from hardway.exchange.anki.wire import Message


class _Option(NamedTuple):
    key: str  # in JSON, with dots between its levels
    field: int  # in protobuf
    default: float | list[float]
    unset_if_empty: bool = False  # presets from before the option existed hold nothing for it


_LEFT_OUT = {
    Phrase("Presets whose learning steps are left out: {n}."): [
        _Option("new.delays", 1, [1.0, 10.0])
    ],
    Phrase("Presets whose relearning steps are left out: {n}."): [
        _Option("lapse.delays", 2, [10.0])
    ],
    Phrase("Presets whose graduating or easy interval is left out: {n}."): [
        _Option("new.ints.0", 18, 1),
        _Option("new.ints.1", 19, 4),
    ],
    Phrase("Presets whose maximum interval is left out: {n}."): [_Option("rev.maxIvl", 16, 36_500)],
    Phrase("Presets whose interval modifier is left out: {n}."): [_Option("rev.ivlFct", 15, 1.0)],
    Phrase("Presets whose starting ease, easy bonus or hard interval is left out: {n}."): [
        _Option("new.initialFactor", 11, 2.5),
        _Option("rev.ease4", 12, 1.3),
        _Option("rev.hardFactor", 13, 1.2, unset_if_empty=True),
    ],
    Phrase("Presets whose new or minimum interval after a lapse is left out: {n}."): [
        _Option("lapse.mult", 14, 0.0),
        _Option("lapse.minInt", 17, 1),
    ],
    Phrase("Presets whose leech threshold or action is left out: {n}."): [
        _Option("lapse.leechAction", 21, 1),
        _Option("lapse.leechFails", 22, 8),
    ],
    Phrase("Presets whose burying of siblings is left out: {n}."): [
        _Option("new.bury", 27, 0),
        _Option("rev.bury", 28, 0),
        _Option("buryInterdayLearning", 29, 0),
    ],
    Phrase("Presets whose display order is left out: {n}."): [
        _Option("newMix", 30, 0),
        _Option("interdayLearningMix", 31, 0),
        _Option("newSortOrder", 32, 0),
        _Option("reviewOrder", 33, 0),
        _Option("newGatherPriority", 34, 0),
    ],
    Phrase("Presets whose easy days are left out: {n}."): [
        _Option("easyDaysPercentages", 4, [1.0] * 7, unset_if_empty=True)
    ],
    Phrase("Presets whose historical retention is left out: {n}."): [
        _Option("sm2Retention", 40, 0.9, unset_if_empty=True)
    ],
    Phrase("Presets whose timer or auto advance is left out: {n}."): [
        _Option("maxTaken", 24, 60),
        _Option("timer", 25, 0),
        _Option("stopTimerOnAnswer", 38, 0),
        _Option("secondsToShowQuestion", 41, 0.0),
        _Option("secondsToShowAnswer", 42, 0.0),
    ],
    Phrase("Presets whose audio options are left out: {n}."): [
        _Option("autoplay", 23, 0),
        _Option("replayq", 26, 0),
    ],
}

# Defaults are in protobuf's terms, and JSON says these differently.
_FROM_JSON: dict[str, Callable[[float], float]] = {
    "new.initialFactor": lambda thousandths: thousandths / 1000,
    "autoplay": lambda on: not on,
    "replayq": lambda on: not on,
}


def changed_in_json(preset: dict[str, Any]) -> tuple[Phrase, ...]:
    def value_of(option: _Option) -> Any:
        value: Any = preset
        try:
            for step in option.key.split("."):
                value = value[int(step) if step.isdigit() else step]
            if isinstance(option.default, list):
                return [float(each) for each in value]
            return _FROM_JSON.get(option.key, float)(float(value))
        except (LookupError, TypeError, ValueError):  # Anki too reads these as the default
            return option.default

    return _changed(value_of)


def changed_in_message(preset: Message) -> tuple[Phrase, ...]:
    def value_of(option: _Option) -> Any:
        if isinstance(option.default, int):
            return preset.number(option.field)
        floats = preset.floats(option.field)
        return floats if isinstance(option.default, list) else next(iter(floats), 0.0)

    return _changed(value_of)


def _changed(value_of: Callable[[_Option], Any]) -> tuple[Phrase, ...]:
    def differs(option: _Option) -> bool:
        value = value_of(option)
        return bool(value or not option.unset_if_empty) and _rounded(value) != option.default

    return tuple(note for note, options in _LEFT_OUT.items() if any(map(differs, options)))


def _rounded(value: float | list[float]) -> float | list[float]:
    """Anki keeps 32-bit floats, in which 1.3 is 1.29999995."""
    return [round(each, 4) for each in value] if isinstance(value, list) else round(value, 4)
