"""The images and sounds that an import names, each read and stored once."""

from collections.abc import Callable

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.base.limits import MAX_IMAGE_PIXELS
from hardway.collection import media
from hardway.exchange.job import Job

_MISSING = Phrase("Images and sounds that cards name, but that are missing: {n}.")


class Attachments:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.asked_for: dict[str, str | None] = {}  # the file's name there: its name here

    def stored(
        self, name: str, read: Callable[[], bytes | None], missing: Phrase = _MISSING
    ) -> str | None:
        """The name that a file is stored under. One that cannot be stored is reported."""
        if name not in self.asked_for:
            data = read()
            if data is None:
                self._job.report.note(missing, name=name)
            self.asked_for[name] = None if data is None else self.keep(name, data)
        return self.asked_for[name]

    def keep(self, name: str, data: bytes) -> str | None:
        if (usable := _fit_to_keep(data)) is None:
            unusable = Phrase("Files left out as too large, or as neither image nor sound: {n}.")
            self._job.report.note(unusable, name=name)
            return None
        self._job.report.media.add(stored := media.add(self._job.session, usable))
        return stored


def _fit_to_keep(data: bytes) -> bytes | None:
    """As it came, so that it goes back out the same, unless it says where it was taken."""
    try:
        if not media.content_type(media.name_of(data)).startswith("image/"):
            return data
        from hardway.collection.photos import files

        if files.pixels(data) > MAX_IMAGE_PIXELS:
            return None
        return files.prepared(data) if files.names_a_place(data) else data
    except HardwayError:
        return None
