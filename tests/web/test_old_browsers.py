"""Pages use nothing that the oldest browser in the manual, Safari on iOS 16.5, would break on.

Features whose absence only loses a nicety, such as `text-wrap: pretty`, are not listed.
"""

import re
from pathlib import Path

import pytest

import hardway.web

WEB = Path(hardway.web.__file__).parent
# By file type, with the first Safari that has each.
TOO_NEW = {
    "css": [
        r"light-dark\(",  # 17.5
        r"\b(rgb|hsl|hwb|lab|lch|oklab|oklch|color)\(\s*from ",  # 18
        r"@scope\b",  # 17.4
        r"@container style\(",  # 18
        r":popover-open|:open\b|:state\(",  # 17 to 26
        r"\b(anchor-name|position-anchor|position-area):",  # 26
        r"text-decoration:[^;]*\b(wavy|dotted|dashed|double|\d)",  # 26.2; the longhands work
    ],
    "js": [
        r"\b(Object|Map)\.groupBy\b|\bPromise\.(withResolvers|try)\b|\bAbortSignal\.any\b",  # 17.4
        r"\bURL\.(canParse|parse)\b|\bResponse\.json\b|\bRegExp\.escape\b|\bIterator\.",  # 17 to 18.4
        r"\.(union|intersection|difference|symmetricDifference|isSubsetOf|isSupersetOf)\(",  # 17
        r"\.(keys|values|entries)\(\)\.(map|filter|find|some|every|forEach|reduce|toArray)\(",  # 18.4
        r"\.(show|hide|toggle)Popover\(|\.checkVisibility\(|\.startViewTransition\(",  # 17 to 18
        r"\brequestIdleCallback\(",  # none
    ],
    "html": [r"\spopover(target)?[\s=>]", r"<search\b", r"\scommandfor="],  # 17 to 26.2
}


def sources(kind):
    texts = {path: path.read_text(encoding="utf-8") for path in WEB.rglob(f"*.{kind}")}
    assert texts
    return {name: re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL) for name, text in texts.items()}


@pytest.mark.parametrize("kind", TOO_NEW)
def test_no_feature_is_too_new(kind):
    pattern = re.compile("|".join(TOO_NEW[kind]))
    found = [
        (name, use[0]) for name, text in sources(kind).items() for use in pattern.finditer(text)
    ]
    assert found == []


def test_no_nested_rule_begins_with_an_element():
    """Before 17.2, Safari takes it for a declaration and drops what follows."""
    found = []
    for name, text in sources("css").items():
        around = []
        for before, mark in re.findall(r"([^{};]*)([{};])", text):
            if mark == "{":
                if before.strip()[0].isalpha() and any(each[0] != "@" for each in around):
                    found.append((name, before.strip()))
                around.append(before.strip())
            elif mark == "}":
                around.pop()
    assert found == []


def test_the_chosen_theme_wins_over_the_devices_and_print_is_light(open_page):
    page = open_page()
    page.goto("/")

    def paper(device, chosen, media="screen"):
        page.emulate_media(color_scheme=device, media=media)
        page.evaluate("chosen => document.documentElement.dataset.theme = chosen", chosen)
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    assert paper("light", "") == paper("dark", "light") == "rgb(247, 243, 234)"
    assert paper("dark", "") == paper("light", "dark") == "rgb(27, 26, 24)"
    assert paper("dark", "dark", "print") == "rgb(255, 255, 255)"
