"""An agent's memory for a made-up project, whose folder lies inside the data folder.

Nothing goes on the global shelf, where it would reach the user's real agents.
"""

import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from hardway.accounts import Session
from hardway.agents import archive, entry_file, payload, quotes, shelf_writer, shelves
from hardway.agents.entry import Entry
from hardway.app.demo.parts import read
from hardway.app.demo.presence import agent_folder
from hardway.base.errors import HardwayError
from hardway.base.folders import make_folder


def load(session: Session) -> None:
    make_folder(agent_folder())
    project = shelves.project_at(str(agent_folder()))
    with shelf_writer.writing():
        for given in read("agent")["entries"]:
            archived_at = (session.now - timedelta(days=given["days_ago"])).isoformat()
            entry = Entry(**payload.read_fields(given | {"archivedAt": archived_at}))
            counts = payload.read_counts(given)
            archive.shelve(project, entry, None, (), counts)


def remove() -> None:
    project = shelves.project_at(str(agent_folder()))
    with shelf_writer.writing():
        index = Path(project.index_path)
        for path in index.parent.glob(f"{index.name}*"):
            path.unlink()
        for file in project.shelf.paths():
            with suppress(HardwayError):
                quotes.forget(project.shelf, entry_file.read(file))
        shutil.rmtree(project.shelf.state, ignore_errors=True)
        shutil.rmtree(agent_folder().parent)
