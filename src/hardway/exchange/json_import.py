"""JSON files: our own export, the output of `list --json`, and ai-tutor's `mistake-book.json`."""

import json
from pathlib import Path

from hardway.base.charsets import read_file
from hardway.base.errors import HardwayError
from hardway.exchange.job import Job
from hardway.exchange.mistakes import mistake_book
from hardway.exchange.records import json_file


def recognises(path: Path) -> bool:
    return True


def run(job: Job) -> None:
    match _document(job):
        case dict({"entries": list()}) as document:
            json_file.run(job, document)
        case list([{"kind": _}, *_] as listed):
            json_file.run(job, {"entries": listed})
        case {"records": list(records)}:
            mistake_book.run(job, records)
        case _:
            raise HardwayError(
                "{name} is neither a Hardway export nor a mistake-book.json.", name=job.path.name
            )


def _document(job: Job) -> object:
    name = job.path.name
    written, encoding = read_file(job.path, job.options.reading.encoding)
    job.report.note_encoding(encoding)
    if not written.strip():
        raise HardwayError("{name} is empty.", name=name)
    try:
        return json.loads(written)
    except json.JSONDecodeError as error:
        raise HardwayError(
            "{name} is damaged or cut short: it stops being JSON at line {line}.",
            name=name,
            line=error.lineno,
        ) from None
    except (RecursionError, ValueError):
        raise HardwayError("{name} nests too deeply or has too long a number.", name=name) from None
