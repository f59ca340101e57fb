"""Numbered, forward-only migrations.

Each is a folder `NNNN_name` of steps, run in name order. A file that ends in `.sqlite.sql` or
`.postgres.sql` runs on that database alone. What SQL cannot do is a `.py` file with `run(db)`, which
imports nothing of ours but the database, since a released migration must never change.
"""

import runpy
from pathlib import Path

from hardway.base.errors import StorageError
from hardway.storage.database import Database

MIGRATIONS = Path(__file__).with_name("migrations")


def migrations() -> list[Path]:
    return sorted(MIGRATIONS.glob("[0-9]*"))


def refuse_newer(version: int) -> None:
    if version > (latest := len(migrations())):
        raise StorageError(
            "This data was written by a newer Hardway (format {found}, not {known}); upgrade Hardway to open it.",
            found=version,
            known=latest,
        )


def apply_migrations(db: Database, up_to: int) -> None:
    for number, folder in enumerate(migrations()[:up_to], start=1):
        with db.transaction():
            if db.version() >= number:  # asked under the lock: another process may have won
                continue
            for step in sorted(folder.glob("*.*")):
                if step.suffix == ".py":
                    runpy.run_path(str(step))["run"](db)
                elif step.suffixes[:-1] in ([], [f".{db.dialect}"]):
                    db.run_schema(step.read_text(encoding="utf-8"))
            db.set_version(number)
