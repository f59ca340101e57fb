"""Where the data folder is, and keeping it from the machine's other users.

The hook imports this on every prompt, so it uses `os` alone; a test holds it to `platformdirs`.
"""

import os
import sys


def data_folder() -> str:
    """The folder's absolute path. It may not exist yet."""
    if chosen := os.environ.get("HARDWAY_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Application Support"
    else:
        base = os.environ.get("XDG_DATA_HOME", "").strip() or "~/.local/share"
    return os.path.join(os.path.expanduser(base), "hardway")


def database_url() -> str:
    """Empty when the store is the SQLite file in the data folder."""
    return os.environ.get("HARDWAY_DATABASE_URL", "").strip()


def make_folder(path: str | os.PathLike[str]) -> None:
    """Make a folder and those above it. From the data folder down, each is private."""
    path, home = os.path.abspath(path), data_folder()
    if path.startswith(os.path.join(home, "")):
        make_folder(os.path.dirname(path))
    elif path != home:
        os.makedirs(path, exist_ok=True)
        return
    os.makedirs(path, mode=0o700, exist_ok=True)
    keep_private(path)


def keep_private(folder: str) -> None:
    """Close a folder to other users, unless it is another's or, like /tmp, everyone's."""
    if sys.platform == "win32":
        return  # the profile's access list covers it
    try:
        status = os.stat(folder)
        is_sticky = status.st_mode & 0o1000
        if status.st_mode & 0o077 and status.st_uid == os.geteuid() and not is_sticky:
            os.chmod(folder, status.st_mode & 0o700)
    except OSError:
        return  # not made yet, or a sandbox or a file system that will not have it changed


def offers_folder() -> str:
    """Lists the books that are offered to agents. Where it is missing, there is none to refresh."""
    return os.path.join(data_folder(), "offers")
