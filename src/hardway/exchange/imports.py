"""Importing a file or folder of any format: all or nothing, with one undo."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import cast

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.exchange import uploads
from hardway.exchange.collector import seldom_collecting
from hardway.exchange.formats import SOURCES, Source
from hardway.exchange.job import Importer, Job, Report
from hardway.exchange.rehearsal import rehearsing


@seldom_collecting()
def run(job: Job, source: Source | None = None) -> Report:
    """A dry run does all the same work on a scratch store, and writes nothing to the real one."""
    source = source or source_of(job.path)
    if not source.in_database:
        _importer(source).run(job)
        return job.report
    with (
        _rehearsed(job) if job.options.dry_run else nullcontext(),
        job.session.db.in_bulk(),
        job.session.write(Phrase("Import a file"), job.path.name),
    ):
        _importer(source).run(job)
    return job.report


@contextmanager
def _rehearsed(job: Job) -> Iterator[None]:
    with uploads.scratch_folder() as folder, rehearsing(job.session, folder) as rehearsal:
        job.session, job.rehearsal = rehearsal.session, rehearsal
        try:
            yield
        finally:
            job.session, job.rehearsal = rehearsal.real, None


def source_of(path: Path) -> Source:
    if not path.exists():
        raise HardwayError("There is no file or folder at {path}.", path=path)
    for source in SOURCES:
        if source.may_hold(path) and _importer(source).recognises(path):
            return source
    raise HardwayError("{name} holds nothing that Hardway can import.", name=path.name or path)


def _importer(source: Source) -> Importer:
    return cast(Importer, import_module(source.module))
