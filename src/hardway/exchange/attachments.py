"""The files that an import names, each read and stored once."""

from collections.abc import Callable

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.base.limits import MAX_IMAGE_PIXELS
from hardway.collection import media
from hardway.exchange.job import Job

_MISSING = Phrase("Images and sounds that cards name, but that are missing: {n}.")


class Attachments:
    def __init__(self, job: Job, *, any_kind: bool = False) -> None:
        """A deck's own files may be of `any_kind`. Else only images and sounds are taken."""
        self._job, self._any_kind = job, any_kind
        self.asked_for: dict[str, str | None] = {}  # the file's name there: its name here

    def stored(
        self, name: str, read: Callable[[], bytes | None], missing: Phrase = _MISSING
    ) -> str | None:
        """The name that a file is stored under. One that cannot be stored is reported."""
        if name not in self.asked_for:
            data = read()
            if data is None:
                self._job.report.note(missing, name=name)
            self.asked_for[name] = None if data is None else self.keep(name, data, original=name)
        return self.asked_for[name]

    def keep(self, name: str, data: bytes, original: str = "") -> str | None:
        if (usable := _fit_to_keep(original, data, self._any_kind)) is None:
            unusable = Phrase("Files left out as too large, or as neither image nor sound: {n}.")
            self._job.report.note(unusable, name=name)
            return None
        self._job.report.media.add(stored := media.add(self._job.session, usable, original))
        if media.content_type(stored) == media.DOWNLOAD and not name.startswith(
            "_"
        ):  # a type's own
            kept = Phrase("Files that are kept, but may not show or play here: {n}.")
            self._job.report.note(kept, name=name)
        return stored


def _fit_to_keep(name: str, data: bytes, any_kind: bool) -> bytes | None:
    """As it came, so that it goes back out the same, unless it says where it was taken."""
    try:
        stored = media.name_of(data, name)
        if media.content_type(stored) == media.DOWNLOAD and not (any_kind and data):
            return None
        if not (media.is_image(stored) or stored.endswith(".heic")):
            return data
        from hardway.collection.photos import files

        if files.pixels(data) > MAX_IMAGE_PIXELS:
            return None
        # Few browsers show HEIC.
        is_redone = stored.endswith(".heic") or files.names_a_place(data)
        return files.prepared(data) if is_redone else data
    except HardwayError:
        return None
