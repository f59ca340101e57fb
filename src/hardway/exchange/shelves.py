"""Agent stores as an import format. They go onto shelves, which are files, so no undo applies."""

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.exchange.agent_stores import import_stores, recognises
from hardway.exchange.job import Job

__all__ = ["recognises", "run"]


def run(job: Job) -> None:
    found, report = import_stores(job.path, dry_run=job.options.dry_run), job.report
    report.added, report.updated, report.unchanged = found.added, found.updated, found.unchanged
    report.note(Phrase("Entries in which a secret was redacted: {n}."), len(found.redacted))
    for place, reason in found.skipped:
        report.skip(place, HardwayError("{cause}", cause=reason))
