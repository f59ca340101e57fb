"""The manual's way back to a dump, run from its own text against the real PostgreSQL.

`docker` is stood in for by a script that runs each command here, with its service's settings.
"""

import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from hardway.accounts import local_session, users
from tests.manual.pages import FENCED, ROOT
from tests.milestones.register import add_lesson

DOCKER = r"""#!/bin/bash
shift  # compose
case $1 in
  exec) [ "$2" = dumps ] && shift 2 && exec "${@/#\/dumps/$DUMPS}" ;;
  run)
    shift 2  # run --rm
    if [ "$1" = --env ]; then export "${2%%=*}=postgresql:///${2##*/}"; shift 2; fi
    [ "$1" = one ] && shift && cd "$HARDWAY_HOME" && exec hardway "$@" ;;
esac
exit 99
"""


@pytest.fixture
def deployment(new_database, monkeypatch, tmp_path):
    """Two lessons, of which a dump has the first. Ana has been disabled since."""
    import psycopg

    url, staged = new_database(), f"test_{uuid.uuid4().hex}"
    settings = psycopg.conninfo.conninfo_to_dict(url)
    for name, value in settings.items():
        monkeypatch.setenv("PGDATABASE" if name == "dbname" else f"PG{name.upper()}", value)
    monkeypatch.setenv("HARDWAY_DATABASE_URL", url)
    for folder in ("bin", "mounted"):
        (tmp_path / folder).mkdir()
    for name, script in {"docker": DOCKER, "sleep": "#!/bin/sh\nexit 7"}.items():
        (tmp_path / "bin" / name).write_text(script)
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("DUMPS", str(tmp_path / "mounted"))  # the reader's shell cannot see it
    assert shutil.which("docker") == str(tmp_path / "bin/docker")

    with local_session() as session:
        users.add(session, "Olive")
        ana = users.add(session, "Ana")
        add_lesson(session, "Before.")
        dumping = subprocess.run(["sh", ROOT / "deploy/dump.sh", tmp_path / "mounted"])
        assert dumping.returncode == 7  # it got as far as its first sleep
        add_lesson(session, "After.")
        users.change(session, ana.id, disabled=True)
    [dump] = (tmp_path / "mounted").iterdir()

    def go_back(name):
        blocks = FENCED.findall((ROOT / "docs/server.md").read_text(encoding="utf-8"))
        [text] = [text for _, _, text in blocks if "pg_restore" in text]
        typed = text.replace("FILE.dump", name).replace("staged", staged)
        return subprocess.run(["bash", "-c", typed], capture_output=True, text=True)

    yield dump, go_back
    subprocess.run(["dropdb", "--if-exists", staged], capture_output=True, check=True)


def lessons_and_anas_state():
    with local_session() as session:
        return session.db.value("SELECT count(*) FROM lessons"), users.account(session, 2).state


def test_a_bad_dump_changes_nothing_and_a_good_one_revives_no_access(deployment):
    dump, go_back = deployment
    dump.with_name("cut.dump").write_bytes(dump.read_bytes()[:-300])
    another = ["pg_dump", "--format=custom", "--exclude-schema=public", "--file"]
    subprocess.run([*another, dump.with_name("another.dump")], check=True)
    for name in ("absent.dump", "cut.dump", "another.dump"):
        assert go_back(name).returncode != 0, name
        assert lessons_and_anas_state() == (2, "disabled"), name

    done = go_back(dump.name)
    assert done.returncode == 0, done.stderr
    assert lessons_and_anas_state() == (1, "disabled")
