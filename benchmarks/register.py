"""The register and a milestone's queue with 50,000 lessons, beside the same pages with 500.

python -m benchmarks.register DATA    (DATA holds lessons/llis.xlsx, whose texts fill the rows)
"""

import csv
import os
import sys
import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl

from benchmarks.speed.pages import serving, time_page
from hardway.accounts import local_session
from hardway.exchange import imports
from hardway.exchange.job import Options
from hardway.lessons.milestones import store as milestones

SIZES = (500, 50_000)
PAGES = (
    "/lessons",
    "/lessons?words=thermal+test",
    "/lessons?stage=Stage+3&tag=tag+7&status=active",
    "/lessons?page=1000",
    "/lessons/L250",
    "/lessons/new?cite=250:1",
    "/sources",
    "/",
    "/milestones",
    "/milestones/1",
    "/api/v1/milestones/1/queue",
)


def write_register(path: Path, data: Path, size: int) -> None:
    workbook = openpyxl.load_workbook(data / "lessons" / "llis.xlsx", read_only=True)
    texts = [
        (row[1], str(row[3])[:400], str(row[4])[:400])
        for row in list(workbook.worksheets[0].values)[1:]
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["ID", "Title", "Lesson", "Recommendation", "Stage", "Tags"])
        usable = cycle(row for row in texts if len(str(row[1])) > 20)
        writer.writerows(
            [n, *next(usable), f"Stage {n % 6}", f"tag {n % 41}, tag {n % 97}"] for n in range(size)
        )


def measure(data: Path, size: int) -> dict[str, float]:
    """Milliseconds. The milestone calls up about one lesson in sixty."""
    with TemporaryDirectory() as folder:
        os.environ["HARDWAY_HOME"] = folder
        os.environ.pop("HARDWAY_DATABASE_URL", None)
        write_register(path := Path(folder, "register.csv"), data, size)
        with local_session() as session:
            start = time.perf_counter()
            imports.run(session, path, Options(kind="lesson"))
            taken = {"import": 1000 * (time.perf_counter() - start)}
            milestones.add(
                session,
                "Probe",
                "Thermal vacuum test",
                session.today,
                description="Test the flight battery and its harness in the thermal vacuum chamber.",
                stage="Stage 3",
                tags=["tag 7", "tag 11", "tag 23"],
            )
        with serving(Path(folder)) as client:
            return taken | {page: time_page(client, page, runs=5)["ms"] for page in PAGES}


if __name__ == "__main__":
    small, large = (measure(Path(sys.argv[1]), size) for size in SIZES)
    for name in small:
        ratio = large[name] / small[name]
        print(f"{name:48} {small[name]:8.0f} ms {large[name]:8.0f} ms {ratio:6.1f}×")
