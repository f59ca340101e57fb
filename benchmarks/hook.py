"""The prompt hook as a whole process, beside a bare interpreter; and its recall.

    python benchmarks/hook.py DATA [--runs N] [--recall]

DATA holds agent/rules.jsonl and cases/recall.json. Runs of the two alternate, and medians are
compared. With --recall, the cases also go through the real hook, each in a new conversation.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from hardway.agents import entry_file, shelf_writer
from hardway.agents.archive import archive
from hardway.agents.entry import Entry
from hardway.agents.shelves import project_at

HOOK = shutil.which("hardway-hook", path=sysconfig.get_path("scripts"))
BARE = [sys.executable, "-c", "pass"]
TARGETS = {1_000: 3.5, 10_000: 7}


def timed(command, stdin=b""):
    start = time.perf_counter()
    done = subprocess.run(command, input=stdin, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout.decode()


def prompt(root, text):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": os.urandom(8).hex()}
    return timed([HOOK], json.dumps(event | {"cwd": str(root), "prompt": text}).encode())


def fill(root, rules, count):
    """A trusted shelf, written as a checkout would write it."""
    folder = root / ".hardway" / "failures"
    folder.mkdir(parents=True)
    shelf_writer.trust(project_at(str(root)))
    for rule in islice(cycle(rules), count):
        entry = Entry(id=shelf_writer.new_id(), title=rule["title"], summary=rule["description"])
        (folder / shelf_writer.file_name(entry)).write_text(
            entry_file.render(entry), encoding="utf-8"
        )
    return folder


def speed(scratch, rules, tasks, runs):
    for count, target in TARGETS.items():
        root = scratch / f"speed-{count}"
        folder = fill(root, rules, count)
        first, _ = prompt(root, "hello")
        for _ in range(3):  # a slow machine indexes a large shelf over several prompts
            prompt(root, "hello")
        pairs = [
            (timed(BARE)[0], prompt(root, task["text"])[0]) for task in islice(cycle(tasks), runs)
        ]
        bare, hook = map(median, zip(*pairs, strict=True))
        slow = quantiles([each for _, each in pairs], n=10)[-1]
        with next(folder.iterdir()).open("a", encoding="utf-8") as file:
            file.write("\n## Rules\n\n- Calibrate the zeppelin altimeter before takeoff.\n")
        edited, output = prompt(root, "calibrate the zeppelin altimeter for takeoff")
        print(
            f"{count:6,} entries: {hook / bare:.2f}x (target {target}x; 90th percentile "
            f"{slow / bare:.2f}x), {hook * 1000:.0f} ms against {bare * 1000:.0f} ms. "
            f"First index {first:.1f} s. An edit in place: {edited * 1000:.0f} ms, "
            f"{'seen' if 'zeppelin' in output else 'NOT SEEN'}."
        )


def recall(scratch, rules, cases):
    for count in (0, len(rules)):
        root = scratch / f"recall-{count}"
        fill(root, rules, count)
        for entry in cases["entries"]:
            archive(project_at(str(root)), entry | {"caseId": entry["id"]})
        asked, counted, opened = Counter(), Counter(), 0
        for task in cases["tasks"]:
            _, output = prompt(root, task["text"])
            wanted = [f"[{name}]" for name in task["applies"]] or ["<hardway-memory>"]
            asked[task["kind"]] += 1
            counted[task["kind"]] += any(mark in output for mark in wanted)
            opened += "Hardway case" in output
        cells = ", ".join(f"{kind} {counted[kind]}/{asked[kind]}" for kind in asked)
        print(
            f"{count + len(cases['entries']):6,} entries: {cells}; opened a case instead: {opened}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=90)
    parser.add_argument("--recall", action="store_true")
    options = parser.parse_args()
    lines = (options.data / "agent/rules.jsonl").read_bytes().splitlines()
    rules = [json.loads(line) for line in lines]
    cases = json.loads((options.data / "cases/recall.json").read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HARDWAY_HOME"] = os.path.join(scratch, "data")
        for name in ("HARDWAY_NOW", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        speed(Path(scratch), rules, cases["tasks"], options.runs)
        if options.recall:
            recall(Path(scratch), rules, cases)


if __name__ == "__main__":
    main()
