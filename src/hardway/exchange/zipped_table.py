"""A zip of one table with its images and sounds, which is how a browser can send them together."""

import posixpath
from pathlib import Path

from hardway.base.limits import MAX_MEDIA_BYTES
from hardway.exchange import table_import, uploads
from hardway.exchange.job import Job
from hardway.exchange.zipped import member_names, open_zip, spelled

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


def recognises(path: Path) -> bool:
    return sum(map(_is_table, member_names(path))) == 1


def run(job: Job) -> None:
    with open_zip(job.path) as zipped:
        members = {spelled(member): name for name, member in zipped.members.items()}
        [table] = (path for path, name in members.items() if _is_table(name))

        def read_beside(name: str) -> bytes | None:
            member = members.get(posixpath.normpath(posixpath.join(posixpath.dirname(table), name)))
            return zipped.read(member, MAX_MEDIA_BYTES) if member else None

        with uploads.scratch_file(table, zipped.chunks(members[table])) as unpacked:
            job.path, job.read_beside = unpacked, read_beside
            table_import.run(job)


def _is_table(member: str) -> bool:
    name = posixpath.basename(member).lower()
    return name.endswith(_TABLES) and not name.startswith((".", "~$", "readme", "licen"))
