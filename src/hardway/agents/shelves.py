"""Where things are: a project, its shelves, and what this machine keeps about each."""

from __future__ import annotations

import os

from hardway.agents import files
from hardway.agents.entry import BOTH, GLOBAL, MISTAKE, NOTE, PROJECT
from hardway.agents.record import Record
from hardway.base.folders import data_folder

SHELF_FOLDER = ".hardway"
OUTBOX_FOLDER = ".hardway-outbox"
FOLDERS = {MISTAKE: "failures", NOTE: "notes"}
OFFERED = "offered"


def agent_path(*parts: str) -> str:
    """A path in the agent's part of the data folder."""
    return os.path.join(data_folder(), "agent", *parts)


class Shelf(Record):
    scope: str  # PROJECT, GLOBAL, or OFFERED for the read-only copies of `offers`
    base: str  # holds failures/ and notes/
    state: str  # this machine's counters, approvals and memory page
    clone: str = ""  # tells this clone of a repository from a later one in the same folder

    def state_path(self, name: str) -> str:
        return os.path.join(self.state, name)

    def folders(self) -> list[str]:
        return [os.path.join(self.base, name) for name in FOLDERS.values()]

    def paths(self) -> list[str]:
        return [
            os.path.join(folder, name)
            for folder in self.folders()
            for name in sorted(entry_names(folder))
        ]


class Project(Record):
    root: str
    shelf: Shelf
    global_shelf: Shelf
    index_path: str

    def own_shelves(self, scope: str = BOTH) -> list[Shelf]:
        return [each for each in (self.shelf, self.global_shelf) if scope in (each.scope, BOTH)]

    def shelves(self) -> list[Shelf]:
        """Every shelf that the project's agent reads. Of two copies of an entry, the first wins."""
        offers = self.shelf.state_path(OFFERED)
        return self.own_shelves() + [
            Shelf(scope=OFFERED, base=os.path.join(offers, name), state=os.path.join(offers, name))
            for name in sorted(files.names_in(offers))
        ]


def entry_names(folder: str) -> list[str]:
    return [
        name
        for name in files.names_in(folder)
        if name[-3:] in (".md", ".MD") and name[0] != "." and name not in ("README.md", "INDEX.md")
    ]


def find_project(start: str | None = None, global_root: str | None = None) -> Project:
    """The project that holds `start`: the nearest folder with a shelf or a repository."""
    start = folder = os.path.realpath(start or os.getcwd())
    while not _is_root(folder):
        parent = os.path.dirname(folder)
        if parent == folder:
            return project_at(_started_in(start), global_root)
        folder = parent
    return project_at(folder, global_root)


def project_at(root: str, global_root: str | None = None) -> Project:
    root = os.path.realpath(root)
    checkout = _main_checkout(root)
    base, state = os.path.join(root, SHELF_FOLDER), agent_path("projects", _key(checkout))
    global_base, global_state = agent_path("global"), agent_path("global-state")
    if global_root and os.path.realpath(global_root) != os.path.realpath(global_base):
        global_base = os.path.realpath(global_root)
        global_state += "-" + files.digest(global_base)
    return Project(
        root=root,
        shelf=Shelf(scope=PROJECT, base=base, state=state, clone=_clone(checkout)),
        global_shelf=Shelf(scope=GLOBAL, base=global_base, state=global_state),
        index_path=agent_path("indexes", f"{_key(root, global_base)}.db"),
    )


def remember(project: Project) -> None:
    """List a project among those that this machine knows."""
    path = project.shelf.state_path("root")
    if not os.path.exists(path):
        files.write(path, _main_checkout(project.root))


def prepare() -> None:
    """Make the agent's folder, and the key that signs the outbox's entries."""
    if not os.path.exists(agent_path("key")):
        files.write(agent_path("key"), os.urandom(32).hex())


def known_projects() -> list[Project]:
    """The remembered projects whose folder is still there."""
    folder = agent_path("projects")
    roots = [files.read_text(os.path.join(folder, key, "root")) for key in files.names_in(folder)]
    return [project_at(root) for root in sorted(roots) if root and os.path.isdir(root)]


def any_entries() -> bool:
    """Whether any shelf known on this machine holds an entry."""
    projects = [project_at(agent_path()), *known_projects()]
    shelves = (shelf for project in projects for shelf in project.own_shelves())
    return any(entry_names(folder) for shelf in shelves for folder in shelf.folders())


def _key(root: str, *more: str) -> str:
    name = "".join(c for c in os.path.basename(root)[:40] if c.isalnum() or c in "-_")
    return f"{name}-{files.digest(os.path.normcase(os.pathsep.join((root, *more))))}"


def _is_root(folder: str) -> bool:
    shelf = os.path.join(folder, SHELF_FOLDER)
    if os.path.isdir(shelf) and shelf != os.path.realpath(data_folder()):
        return True
    return os.path.exists(os.path.join(folder, ".git"))


def _clone(checkout: str) -> str:
    """Git writes this file when it makes a repository, and never again."""
    try:
        return str(os.stat(os.path.join(checkout, ".git", "description")).st_mtime_ns)
    except OSError:
        return ""


def _started_in(folder: str) -> str:
    """Outside a repository, the host's own folder: an agent's `cd` does not change the project."""
    started = os.environ.get("CLAUDE_PROJECT_DIR") or os.environ.get("GEMINI_PROJECT_DIR")
    if started and folder.startswith(os.path.realpath(started) + os.sep):
        return started
    return folder


def _main_checkout(root: str) -> str:
    """A git worktree shares the trust and counters of the checkout that made it."""
    link = os.path.join(root, ".git")
    if not os.path.isfile(link):
        return root
    admin = os.path.join(root, files.read_text(link).removeprefix("gitdir:").strip())
    main, found, _ = os.path.realpath(admin).rpartition(os.path.join(os.sep + ".git", "worktrees"))
    # Only git writes the link back, so an unpacked archive cannot borrow another project's trust.
    back = files.read_text(os.path.join(admin, "gitdir")).strip() if found else ""
    return main if back and os.path.realpath(os.path.join(admin, back)) == link else root
