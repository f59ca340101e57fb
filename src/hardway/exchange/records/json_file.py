"""Our own JSON: `{"format", "version", "entries", "media"}`, with the media in base64."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from datetime import date
from typing import IO, Any

from hardway.base.errors import HardwayError
from hardway.collection import text
from hardway.collection.books import Kind
from hardway.exchange.exports import Export
from hardway.exchange.job import Job
from hardway.exchange.records import entry_records
from hardway.exchange.records.cells import cells_of
from hardway.exchange.records.importer import Exported, Restorer
from hardway.exchange.tables import DateReader

FORMAT = "hardway-entries"
VERSION = 1


def write(export: Export, file: IO[bytes]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=date.isoformat).encode
    file.write(f'{{"format": "{FORMAT}", "version": {VERSION}, "entries": ['.encode())
    _write_lines(file, map(encode, entry_records.records(export)))
    file.write(b'], "media": {')
    files = export.media_files()
    _write_lines(file, (f'"{name}": "{b64encode(data).decode()}"' for name, data in files))
    file.write(b"}}\n")
    export.media.clear()  # They are inside, so none goes beside the file.


def run(job: Job, document: dict[str, Any]) -> None:
    if document.get("version", VERSION) != VERSION:
        raise HardwayError("A newer Hardway wrote this file; update Hardway to import it.")

    def find_media(name: str) -> bytes | None:
        try:
            return b64decode(document["media"][name])
        except (LookupError, TypeError, ValueError):
            return None

    Restorer(job, find_media, DateReader()).restore(_exported(job, document["entries"]))


def _write_lines(file: IO[bytes], items: Iterable[str]) -> None:
    for count, item in enumerate(items):
        file.write(f"{',' if count else ''}\n{item}".encode())
    file.write(b"\n")


def _exported(job: Job, records: list[Any]) -> Iterator[Exported]:
    for number, record in enumerate(records, 1):
        job.progress(number, len(records))
        with job.skipping(number):
            try:
                extra = {name: text.tidy(cell) for name, cell in record.get("extra", {}).items()}
                row = Exported(number, Kind(record["kind"]), cells_of(record), extra)
            except (LookupError, TypeError, ValueError, AttributeError):
                raise HardwayError("This record is not an entry as Hardway writes them.") from None
            yield row
