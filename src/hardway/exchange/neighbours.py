"""The images and sounds that a table names, from its own folder and from nowhere outside it."""

import re
from functools import partial
from html import unescape
from urllib.parse import unquote

from hardway.base.language import Phrase
from hardway.base.limits import MAX_MEDIA_BYTES
from hardway.exchange.attachments import Attachments
from hardway.exchange.exports import media_folder
from hardway.exchange.job import Job
from hardway.markup import TextFormat
from hardway.markup.media import NAME

_SOUND = r"\[sound:(?P<sound>[^\[\]\n]{1,300}+)\]"
_NAMING = {
    TextFormat.HTML: re.compile(
        rf"""{_SOUND}|<(?:img|audio|video|source)\b[^<>]*?\ssrc\s*+=\s*+
            (?:"(?P<double>[^"<>]++)"|'(?P<single>[^'<>]++)'|(?P<bare>[^\s"'<>]++))""",
        re.IGNORECASE | re.VERBOSE,
    ),
    TextFormat.MARKDOWN: re.compile(rf"{_SOUND}|!\[[^\[\]\n]*+\]\((?P<path>[^()\n]++)\)"),
}
_NO_FILE = re.compile(r"https?:|//|data:|\{\{", re.IGNORECASE)
_NOT_THERE = Phrase(
    "Images and sounds that were not found beside the file: {n}. Put them in its folder; in the browser, upload that as a zip."
)


def read(job: Job, name: str) -> bytes | None:
    """A file beside the imported one, or in the folder of media that Anki or an export makes."""
    if job.read_beside:
        return next(filter(None, map(job.read_beside, _places(job, name))), None)
    root = job.path.parent.resolve()
    for place in _places(job, name):
        try:
            file = (root / place).resolve()  # a symbolic link may lead anywhere
            if file.is_relative_to(root) and file.is_file():
                with file.open("rb") as opened:
                    return opened.read(min(MAX_MEDIA_BYTES, file.stat().st_size) + 1)
        except (OSError, ValueError, RuntimeError):
            continue
    return None


def _places(job: Job, name: str) -> list[str]:
    folders = "", "collection.media/", "media/", f"{media_folder(job.path).name}/"
    return [folder + each for each in (name, unquote(name)) for folder in folders]


def with_stored_names(job: Job, files: Attachments, cell: str, text_format: TextFormat) -> str:
    """A name that has no file stays, and shows as missing."""

    def renamed(match: re.Match[str]) -> str:
        group = match.lastgroup or 0
        name = unescape(match[group]).strip()
        if _NO_FILE.match(name) or (NAME.fullmatch(name) and job.has_media(name)):
            return match[0]
        stored = files.stored(name, partial(read, job, name), _NOT_THERE)
        start, end = (at - match.start() for at in match.span(group))
        return match[0][:start] + (stored or match[group]) + match[0][end:]

    return _NAMING[text_format].sub(renamed, cell)
