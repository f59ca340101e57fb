"""Pointing Anki's HTML at stored media."""

import base64
import hashlib
import re
from html import escape, unescape
from urllib.parse import unquote, unquote_to_bytes

from hardway import markup
from hardway.base.language import Phrase
from hardway.exchange.anki.package import MediaFiles, composed
from hardway.exchange.attachments import Attachments
from hardway.exchange.job import Job
from hardway.markup import TextFormat
from hardway.markup.html_text import html_text

_REFERENCE = re.compile(
    r"""(?P<tag><(?:img|audio|video|source)\b(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*?\ssrc\s*+=\s*+)
        (?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)'|(?P<bare>[^\s>]++))
      | \[sound:(?P<sound>(?:(?!\[sound:)[^\]\n]){1,300}+)\]""",
    re.IGNORECASE | re.VERBOSE,
)
_LATEX = re.compile(r"\[latex\]((?:(?!\[/?latex\]).)++)\[/latex\]", re.DOTALL | re.IGNORECASE)
_OUTSIDE = re.compile(r"https?://|//", re.IGNORECASE)


class References:
    def __init__(self, job: Job, files: MediaFiles) -> None:
        self._report = job.report
        self._files = files
        self._by_folded_name = {name.casefold(): name for name in files}
        self._attachments = Attachments(job, any_kind=True)

    def rewritten(self, html: str) -> str:
        """A name that the package has no file for stays, and shows as missing."""
        if "<" not in html and "[" not in html:
            return html
        return _LATEX.sub(self._drawing, _REFERENCE.sub(self._reference, html))

    def loaded_by(self, code: str) -> dict[str, str]:
        """Store the fonts, styles and scripts that a note type names. Anki marks them with `_`."""
        named = (name for name in self._files if name.startswith("_") and name in code)
        stored = {name: self._attachments.stored(name, self._files[name]) for name in named}
        return {original: name for original, name in stored.items() if name}

    def unused(self) -> list[str]:
        return [name for name in self._files if name not in self._attachments.asked_for]

    def _reference(self, match: re.Match[str]) -> str:
        name = self._stored(unescape(match[match.lastgroup or 0]))
        if name is None:
            return match[0]
        return f'{match["tag"]}"{name}"' if match["tag"] else f"[sound:{name}]"

    def _stored(self, source: str) -> str | None:
        if source.startswith("data:"):
            return self._attachments.keep(source[:30], _embedded(source))
        if not source or "{{" in source:
            return None
        if _OUTSIDE.match(source):
            self._report.note(Phrase("Images and sounds on other sites, which show as links: {n}."))
            return None
        # Some versions of Anki's editor escape names, and most disks ignore their case.
        spellings = [composed(each) for each in (source, unquote(source), source.strip())]
        spellings += [self._by_folded_name.get(each.casefold(), "") for each in spellings]
        name = next((each for each in spellings if each in self._files), source)
        return self._attachments.stored(name, self._files.get(name, lambda: None))

    def _drawing(self, match: re.Match[str]) -> str:
        """LaTeX that is more than formulas shows as the picture that Anki made of it."""
        source, shown = html_text(match[1]), markup.render(match[0], TextFormat.HTML)
        if "\\" not in re.sub(r"<math.*?</math>", "", shown, flags=re.DOTALL):
            return match[0]
        bare = unescape(re.sub(r"<[^<>]*+>", "", re.sub(r"<br ?/?>|<div>", "\n", match[1])))
        digest = hashlib.sha1(bare.replace("\xa0", " ").encode(), usedforsecurity=False).hexdigest()
        for picture in (f"latex-{digest}.svg", f"latex-{digest}.png"):
            if picture in self._files and "{{c" not in source and (name := self._stored(picture)):
                return f'<img src="{name}" alt="{escape(source)}">'
        self._report.note(Phrase("LaTeX that cannot be set, and shows as its source: {n}."))
        return match[0]


def without_names(html: str) -> str:
    """The same whether or not its files were found."""
    return _REFERENCE.sub(lambda match: match["tag"] or "[sound:]", html)


def _embedded(address: str) -> bytes:
    header, _, data = address.partition(",")
    try:
        raw = unquote_to_bytes(data)
        return base64.b64decode(raw + b"==") if header.endswith(";base64") else raw
    except ValueError:
        return b""
