"""Damage to the file, and rows that point at nothing."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter

from hardway.app.upkeep.checks.findings import Finding
from hardway.base.errors import DamagedError, DiskFullError
from hardway.storage import Database, tables

_DERIVED = ("labels", "schedules", "daily_totals", "changes")


def physical(db: Database) -> Iterator[Finding]:
    """SQLite only. PostgreSQL's files are its operator's to check, with `pg_amcheck`."""
    if db.dialect != "sqlite":
        return
    try:
        faults = [line for line in db.column("PRAGMA integrity_check") if line != "ok"]
    except DamagedError as error:
        faults = [str(error.__cause__)]
    # Newer SQLite checks the search index here too; older SQLite has to be asked.
    in_search = [fault for fault in faults if "FTS5" in fault]
    if faults := [fault for fault in faults if fault not in in_search]:
        if all(" index " in fault for fault in faults):
            reindex = partial(db.execute, "REINDEX")
            yield Finding("indexes", "Broken SQL indexes", faults, "Rebuild the indexes.", reindex)
        else:
            yield Finding("file", "Damage to the database file", faults)
        return
    try:
        db.execute("INSERT INTO search (search) VALUES ('integrity-check')")
    except DiskFullError:
        return  # SQLite counts this as a write; `contents` still compares the index's words
    except DamagedError:
        rebuild = partial(db.execute, "INSERT INTO search (search) VALUES ('rebuild')")
        yield Finding("search-file", "A broken search index", ["search"], "Rebuild it.", rebuild)


def orphans(db: Database) -> Iterator[Finding]:
    for table, parent, orphaned in _references(db.version()):
        key = db.primary_key(table)[0]
        found = db.column(f"SELECT {key} FROM {table} WHERE {orphaned} ORDER BY 1")
        description = f"Rows of {table} that refer to missing {parent}"
        if table in _DERIVED:
            remove = partial(db.execute, f"DELETE FROM {table} WHERE {orphaned}")
            yield from Finding("orphans", description, found, "Remove them.", remove).if_any()
        else:
            yield from Finding("orphans", description, found).if_any()


def _references(version: int) -> list[tuple[str, str, str]]:
    """Each foreign key: its table, its parent, and the condition that its orphans meet."""
    references = []
    with tables.blank(version) as schema:
        keys = schema.all(
            """SELECT t.name, k.id, k."table", k."from", k."to"
               FROM sqlite_master t, pragma_foreign_key_list(t.name) k
               WHERE t.type = 'table' ORDER BY t.rowid, k.id, k.seq"""
        )
        for (table, _, parent), rows in groupby(keys, itemgetter(0, 1, 2)):
            own, theirs = zip(*(tuple(row)[3:] for row in rows), strict=True)
            pairs = zip(own, theirs if theirs[0] else schema.primary_key(parent), strict=True)
            match = " AND ".join(f"p.{to} = {table}.{source}" for source, to in pairs)
            missing = f"NOT EXISTS (SELECT 1 FROM {parent} p WHERE {match})"
            references.append((table, parent, f"{own[0]} IS NOT NULL AND {missing}"))
    return references
