"""A real disk with no room left: a small one in memory, mounted where only one shell sees it."""

import json
import subprocess
import sys

import pytest

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]
SCRIPT = """
set -e
hardway() { "$0" -m hardway "$@"; }
mkdir disk && mount -t tmpfs -o size=4m tmpfs disk
export HARDWAY_HOME="$PWD/disk/data"
hardway card add --book Deck --front kept --back b
cat /dev/zero > disk/filler || true
hardway list --json > list.json
hardway today
hardway check
hardway backup elsewhere.hardway
if hardway card add --book Deck --front refused --back b 2> refusal; then exit 1; fi
rm disk/filler
hardway card add --book Deck --front later --back b
"""


def test_reading_and_backing_up_elsewhere_still_work(hardway, home):
    if sys.platform != "linux" or subprocess.call([*PRIVATE_MOUNTS, "true"]):
        pytest.skip("no private mounts: this needs Linux with user namespaces")
    done = subprocess.run(
        [*PRIVATE_MOUNTS, "sh", "-c", SCRIPT, sys.executable], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "The disk is full" in (home.parent / "refusal").read_text()
    listed = json.loads((home.parent / "list.json").read_text())
    assert [card["front"] for card in listed] == ["kept"]
    hardway("restore", "elsewhere.hardway")
    assert hardway.json("list") == listed
