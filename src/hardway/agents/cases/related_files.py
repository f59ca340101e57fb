"""The repository's files that bear on a text, each with its most telling lines."""

from __future__ import annotations

import math
import os
import re
import subprocess
import time
from itertools import islice

from hardway.agents.entry import one_line
from hardway.agents.redaction import redact
from hardway.agents.shelves import OUTBOX_FOLDER, SHELF_FOLDER
from hardway.base.charsets import decode
from hardway.base.errors import HardwayError
from hardway.matching.ranker import Query, describe

_SECONDS = 1.5
_MAX_LISTED = 20_000
_MAX_BYTES = 200_000
_FILES, _LINES = 6, 5
# Shelves reach the agent only through trust, never as plain files.
_SKIPPED = frozenset(
    (SHELF_FOLDER, OUTBOX_FOLDER, ".mistakebook", "mistakebook", "ascended", "node_modules")
)
_SECRET_OR_NOISE = re.compile(
    r"(^|/)(\.env|\.netrc|\.npmrc|\.pypirc|\.mcp\.json|id_|credentials|secrets?\.)[^/]*$"
    r"|\.(env|pem|key|p12|pfx|tfvars|tfstate|lock|map|svg|min\.js)$|-lock\.(json|yaml)$",
    re.IGNORECASE,
)


def related_files(root: str, text: str) -> list[tuple[str, str]]:
    """Each file's path, and an excerpt headed by it. Files are read likeliest first, for 1.5 s."""
    words = _words(text)
    deadline = time.monotonic() + _SECONDS
    by_name = {path: _name_score(path, text, words) for path in _listing(root)}
    found: dict[str, set[str]] = {}
    for path in sorted(by_name, key=lambda path: (-by_name[path], path.count("/"), path)):
        if time.monotonic() > deadline:
            break
        if content := _content(root, path).lower():
            found[path] = {word for word in words if word in content}
    rarity = {
        word: math.log(1 + len(found) / (1 + sum(word in held for held in found.values())))
        for word in words
    }
    scores = {
        path: by_name[path] + sum(rarity[word] for word in held)
        for path, held in found.items()
        if by_name[path] or held
    }
    best = sorted(scores, key=lambda path: -scores[path])[:_FILES]
    return [(path, _excerpt(root, path, rarity)) for path in best]


def _words(text: str) -> list[str]:
    """The text's terms, as they can be found inside words: "retri" becomes "retr"."""
    own = describe({"text": text}).weights
    terms = [term for term in Query(text).terms if term in own]
    return [t.removesuffix("i") for t in terms if len(t) > 2 or not t.isascii()][:60]


def _name_score(path: str, text: str, words: list[str]) -> float:
    name = path.rpartition("/")[2]
    is_named = len(name) > 3 and name in text
    return (
        20 * is_named + 20 * (is_named and path in text) + 2 * sum(w in path.lower() for w in words)
    )


def _listing(root: str) -> list[str]:
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-zco", "--exclude-standard"]
    try:
        listed = subprocess.run(command, cwd=root, capture_output=True, timeout=3, check=True)
        paths = listed.stdout.decode(errors="replace").split("\0")
    except (OSError, subprocess.SubprocessError):
        paths = _walk(root)
    wanted = (p for p in paths if p and _SKIPPED.isdisjoint(p.split("/")))
    return list(islice((p for p in wanted if not _SECRET_OR_NOISE.search(p)), _MAX_LISTED))


def _walk(root: str) -> list[str]:
    """Outside a repository. A home folder is no project, and is not searched."""
    paths: list[str] = []
    if (os.path.realpath(os.path.expanduser("~")) + os.sep).startswith(os.path.join(root, "")):
        return paths
    deadline = time.monotonic() + _SECONDS / 3
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "." and name not in _SKIPPED]
        prefix = os.path.relpath(folder, root).replace(os.sep, "/") + "/"
        paths += [prefix.removeprefix("./") + name for name in names if name[0] != "."]
        if time.monotonic() > deadline:
            break
    return paths


def _content(root: str, path: str) -> str:
    """Nothing for a link, which may lead out of the project, or for what is not text."""
    full = os.path.join(root, *path.split("/"))
    try:
        if os.path.realpath(full) != full or not os.path.isfile(full):
            return ""
        with open(full, "rb") as file:
            raw = file.read(_MAX_BYTES + 1)
        return "" if len(raw) > _MAX_BYTES else decode(raw).text
    except (OSError, HardwayError):
        return ""


def _excerpt(root: str, path: str, rarity: dict[str, float]) -> str:
    lines = redact(_content(root, path)).split("\n")
    scores = [sum(r for word, r in rarity.items() if word in x) for x in map(str.lower, lines)]
    filled = [n for n, line in enumerate(lines) if line.strip()]
    best = sorted(filled, key=lambda n: -scores[n])[:_LINES]
    return "\n".join(
        [f"- {path}", *(f"  {n + 1}: {one_line(lines[n], 130)}" for n in sorted(best))]
    )
