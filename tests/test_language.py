"""Every message that a page can show is translated, and no translation is left over."""

import re
from datetime import date
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

import hardway
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase, Translator, catalog, negotiate

SOURCES = [
    *((f"{terminal_only}/**", "ignore") for terminal_only in ("cli", "hook", "mcp", "agents")),
    ("**.py", "python"),
    ("**.html", "jinja2"),
    ("**.js", "javascript"),
]
SOURCE = Path(hardway.__file__).parent
ERRORS = {
    name
    for path in SOURCE.rglob("*.py")
    for name in re.findall(r"^class (\w+Error)\(", path.read_text(encoding="utf-8"), re.M)
}
MARKERS = dict.fromkeys(["_", "gettext", "Phrase", *ERRORS], (1,)) | {"ngettext": (1, 2)}


@cache
def messages():
    found = extract_from_dir(
        SOURCE,
        SOURCES,
        {"**.html": {"silent": "false"}, "**.js": {"parse_template_string": True}},
        MARKERS,
        directory_filter=lambda folder: True,
    )
    return {text if isinstance(text, str) else text[0]: file for file, _, text, _, _ in found}


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", ["zh-Hans", "zh-Hant"])
def test_every_message_is_translated(language):
    assert {text: file for text, file in messages().items() if text not in catalog(language)} == {}


@pytest.mark.parametrize("language", ["zh-Hans", "zh-Hant"])
def test_no_translation_is_unused_or_names_an_unknown_value(language):
    assert set(catalog(language)) - set(messages()) == set()
    for english, translated in catalog(language).items():
        assert placeholders(translated) <= placeholders(english) | {"n"}, english


def test_an_error_is_translated_with_its_values():
    error = HardwayError("No book is named {name}.", name="{Maths}")
    assert Translator("zh-Hans").error(error) == "没有名为{Maths}的本子。"


def test_a_phrase_is_translated_as_a_value_and_a_users_text_is_not():
    words = Translator("zh-Hans")
    assert words.gettext("{a} {b}", a=Phrase("Today"), b="Today") == "今天 Today"


def test_dates_follow_the_language():
    assert Translator("en").day(date(2027, 3, 1)) == "Mar 1, 2027"
    assert Translator("zh-Hant").day(date(2027, 3, 1)) == "2027年3月1日"


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-Hans"),
        ("zh-TW", "zh-Hant"),
        ("zh-Hans-HK", "zh-Hans"),
        ("en-GB,zh;q=0.5", "en"),
        ("de,zh-HK;q=0.8", "zh-Hant"),
        ("", "en"),
    ],
)
def test_the_browsers_first_known_language_wins(header, language):
    assert negotiate(header) == language
