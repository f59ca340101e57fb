"""Times the upgrade of a format-1 store of 100,000 cards and a million reviews.

    python -m benchmarks.migration RELEASE

RELEASE is a checkout of the first release, installed in its own `.venv`, and builds the store.
The first upgrade is killed partway. The second is timed, backup included, and then checked.
"""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

BUILD = """import pathlib, sys
from benchmarks.speed.build_hardway import build
build(pathlib.Path(sys.argv[1]), int(sys.argv[2]))"""
HARDWAY = [sys.executable, "-m", "hardway"]


def due_days(home: Path) -> list[tuple[int, str]]:
    with closing(sqlite3.connect(home / "hardway.sqlite3")) as db:
        return db.execute("SELECT card_id, due FROM schedules ORDER BY 1").fetchall()


@click.command(help=__doc__)
@click.argument("release", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--cards", default=100_000, help="A multiple of 10,000.")
def main(release: Path, cards: int) -> None:
    os.environ.pop("HARDWAY_DATABASE_URL", None)
    with TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        python = release / ".venv/bin/python"
        subprocess.run([python, "-B", "-c", BUILD, home, str(cards)], cwd=release, check=True)
        before = due_days(home)
        os.environ["HARDWAY_HOME"] = str(home)

        with subprocess.Popen([*HARDWAY, "settings"], stderr=subprocess.PIPE, text=True) as first:
            line = next((e for e in first.stderr if e.startswith("Step") and " 0%" not in e), "")
            first.kill()
        print(f"Killed at: {line.strip()}" if line else "It was over too soon to be killed.")

        started, used = time.monotonic(), sum(os.times()[2:4])
        subprocess.run([*HARDWAY, "settings"], stdout=subprocess.DEVNULL, check=True)
        seconds, processor = time.monotonic() - started, sum(os.times()[2:4]) - used
        print(f"Upgraded in {seconds:.1f} s, with {processor:.1f} s of processor time.")
        if due_days(home) != before:
            sys.exit("A due date has moved.")
        subprocess.run([*HARDWAY, "check"], check=True)


if __name__ == "__main__":
    main()
