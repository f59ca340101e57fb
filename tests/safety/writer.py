"""A process that writes until it is killed, and prints a line after each write that succeeded.

python writer.py WORK RUN
"""

import sys
import time
from itertools import count
from pathlib import Path

from hardway.accounts import local_session
from hardway.agents import archive, shelves
from hardway.exchange import backup_files
from hardway.exchange import imports as file_imports
from hardway.scheduling import Grade
from hardway.storage import Store, migrate
from hardway.study.answers import Answer, answer

ROWS = 600  # more than one batch


def answers(name):
    with local_session() as session:
        answer(session, Answer(1001, Grade.AGAIN, id=name))


def imports(name):
    table = Path(f"{name}.csv")
    table.write_text("front,back\n" + "".join(f"{name} {n},back\n" for n in range(ROWS)))
    with local_session() as session:
        file_imports.run(session, table)


def migrations(name):
    """Each later release adds a table, and rows that a half-done migration would lack."""
    migrate.MIGRATIONS = Path("migrations")
    number = len(migrate.migrations()) + 1
    Path("next").mkdir(exist_ok=True)
    Path("next/01_change.sql").write_text(
        f"CREATE TABLE later_{number} (n INTEGER);\n"
        + f"INSERT INTO later_{number} VALUES (1);\n" * 200
    )
    Path("next").rename(migrate.MIGRATIONS / f"{number:04}_later")
    Store().close()


def restores(name):
    backup_files.restore(Path(f"{int(name.rpartition('-')[2]) % 2}.hardway"))


def shelf_writes(name):
    payload = {"caseId": name, "title": f"Rule {name}", "summary": name.replace("-", "x") * 50}
    archive.archive(shelves.find_project(), payload)


if __name__ == "__main__":
    work, run = sys.argv[1:]
    for number in count():
        globals()[work](f"{run}-{number}")
        print(f"{run}-{number}", flush=True)
        # SQLite's lock has no queue, so a writer that never rests starves the others.
        time.sleep(0.02)
