"""CSV, TSV and XLSX: work out what the table holds, and hand it to that kind's importer."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from hardway.entries.books import Kind
from hardway.errors import HardwayError
from hardway.exchange.flashcards import layouts
from hardway.exchange.formats import TABLE_KINDS
from hardway.exchange.job import Job, Layout, Options
from hardway.exchange.records import table_file
from hardway.exchange.tables import Table, Vocabulary
from hardway.language import Phrase


def recognises(path: Path) -> bool:
    """Any file: the reader says by name what one holds if it is no table."""
    return not path.is_dir()


def run(job: Job) -> None:
    layout = job.layout = Layout()
    known = vocabularies(job.options.kind)
    table = layout.table = layouts.read(job.path, known.values(), job.options.reading)
    job.report.note_encoding(table.sheet.encoding)
    if table_file.is_ours(table) and not table.overrides and job.options.kind != Kind.LESSON:
        table_file.run(job, table)
        return
    kind = layout.kind = job.options.kind or _likeliest(table, known, job.options)
    mapping = table.map(known[kind])
    layout.mapping = layouts.completed(table, mapping) if kind == Kind.CARD else mapping
    layout.mapping.require()
    job.report.note(
        Phrase("Other sheets that also fit, and were not read: {n}. Import each in turn."),
        len(table.similar_sheets),
    )
    _module(kind).run(job, [(table, layout.mapping)])


def vocabularies(kind: str | None = None) -> dict[str, Vocabulary]:
    if kind and kind not in TABLE_KINDS:
        raise HardwayError(
            "A table cannot hold “{kind}”; choose one of {kinds}.",
            kind=kind,
            kinds=", ".join(TABLE_KINDS),
        )
    return {name: _module(name).COLUMNS for name in TABLE_KINDS if kind in (None, name)}


def _likeliest(table: Table, known: dict[str, Vocabulary], options: Options) -> str:
    ranked = table.rank(known)
    fits, (best, fit) = dict(ranked), ranked[0]
    if not table.has_header:
        usual = Kind.MISTAKE if options.subject and fits[Kind.MISTAKE] >= 1 else Kind.CARD
        return usual if fits[usual] >= 1 else best
    # Only a mistake has a wrong answer, however many of its other columns would suit a card.
    if best == Kind.CARD and fits[Kind.MISTAKE] >= 1:
        return Kind.MISTAKE
    is_another_kinds = bool(table.overrides) and not fits[Kind.CARD]
    if fit >= 1 or is_another_kinds:
        return best
    if layouts.is_word_list(table, known):
        return Kind.CARD
    # No kind has all that it needs. Cards need least, but would take any spare column for a
    # side, so the kind that knows most of the header gets to say what is missing.
    return max(fits, key=lambda kind: _columns_known(table, known[kind]) if fits[kind] else 0)


def _columns_known(table: Table, vocabulary: Vocabulary) -> int:
    """None count unless one is required, since any table may have a date and a topic."""
    found = table.map(vocabulary).indexes
    return len(found) if any(c.required and c.key in found for c in vocabulary) else 0


def _module(kind: str) -> ModuleType:
    return import_module(TABLE_KINDS[kind].module)
