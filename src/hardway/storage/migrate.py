"""Numbered, forward-only migrations.

Each is a folder `NNNN_name` of steps, run in name order. A file that ends in `.sqlite.sql` or
`.postgres.sql` runs on that database alone. What SQL cannot do is a `.py` file with `run(db)`, which
imports nothing of ours but the database, since a released migration must never change. A long
one yields the share of its work that is done. A migration is one transaction, so a kill undoes it.
"""

import runpy
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from hardway.base.errors import StorageError
from hardway.storage.database import Database

MIGRATIONS = Path(__file__).with_name("migrations")
SECONDS_BETWEEN_LINES = 1


def migrations() -> list[Path]:
    return sorted(MIGRATIONS.glob("[0-9]*"))


def refuse_newer(version: int) -> None:
    if version > (latest := len(migrations())):
        raise StorageError(
            "This data was written by a newer Hardway (format {found}, not {known}); upgrade Hardway to open it.",
            found=version,
            known=latest,
        )


class Progress:
    """Lines on standard error: one at the start, and then at most one a second."""

    def __init__(self, version: int) -> None:
        self._say(f"Backing up the data, then upgrading it to format {version}.")

    def show(self, step: int, steps: int, done: float) -> None:
        if time.monotonic() - self._said_at >= SECONDS_BETWEEN_LINES:
            self._say(f"Step {step} of {steps}: {done:.0%}")

    def _say(self, line: str) -> None:
        self._said_at = time.monotonic()
        print(line, file=sys.stderr)


def apply_migrations(db: Database, up_to: int, progress: Progress | None = None) -> None:
    for number, folder in enumerate(migrations()[:up_to], start=1):
        with db.transaction():
            if db.version() >= number:  # asked under the lock: another process may have won
                continue
            steps = sorted(folder.glob("[0-9]*.*"))
            for position, step in enumerate(steps, start=1):
                for done in _run(db, step):
                    if progress:
                        progress.show(position, len(steps), done)
            db.set_version(number)


def _run(db: Database, step: Path) -> Iterator[float]:
    yield 0
    if step.suffix == ".py":
        yield from runpy.run_path(str(step))["run"](db) or ()
    elif step.suffixes[:-1] in ([], [f".{db.dialect}"]):
        db.run_schema(step.read_text(encoding="utf-8"))
