"""Reading a store or a backup so that one bad media file does not cost all the rest."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from hardway.collection import media
from hardway.storage import Database, backups
from hardway.storage.tables import DatabaseCopy


class Salvaged(DatabaseCopy):
    """Each media file is the first intact one of: its own, that in `beside`, that in our backups."""

    def __init__(self, db: Database, beside: Path | None = None) -> None:
        super().__init__(db)
        self._beside = beside
        self.lost: set[str] = set()  # left out; known once the media has been read

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        for row in super().rows(table):
            if table != "media":
                yield row
            elif data := next(
                filter(partial(media.is_intact, row["name"]), self._copies(row)), b""
            ):
                yield row | {"data": data}
            else:
                self.lost.add(row["name"])

    def _copies(self, row: dict[str, Any]) -> Iterator[bytes | None]:
        yield row.get("data")
        if self._beside:
            yield backups.kept_media(row["name"], self._beside)
        yield backups.kept_media(row["name"])
