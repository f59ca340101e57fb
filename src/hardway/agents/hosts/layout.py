"""Where each host keeps its settings, and the events that Hardway listens to."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hardway.base.errors import HardwayError

NAMES = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "cursor": "Cursor"}
TIMEOUT_SECONDS = 15

# Each event with its matcher, if it needs one.
EVENTS = {
    "claude": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit",
        "Stop": "",
    },
    "codex": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Bash|apply_patch",
        "Stop": "",
    },
    "gemini": {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeTool": "^(run_shell_command|write_file|replace)$",
        "AfterAgent": "",
    },
    "cursor": {
        "sessionStart": "",
        "beforeSubmitPrompt": "",
        "preToolUse": "Shell|Write|StrReplace|Delete",
        "afterAgentResponse": "",
    },
}


@dataclass(frozen=True)
class Layout:
    host: str
    hooks: Path
    servers: Path
    skills: Path
    commands: Path | None = None  # where a skill is no slash command by itself


def layout(host: str, root: str | None) -> Layout:
    """For the project at `root`, or with None for the user."""
    top = Path(root) if root else Path.home()
    own = top / f".{host}" if root else _user_folder(host)
    if host == "claude":
        # The hook's path is this machine's, so it goes in the project file that git ignores.
        hooks = own / ("settings.local.json" if root else "settings.json")
        beside = own if os.environ.get("CLAUDE_CONFIG_DIR") else top
        servers = top / ".mcp.json" if root else beside / ".claude.json"
        return Layout(host, hooks, servers, own / "skills")
    if host == "codex":
        return Layout(host, own / "hooks.json", own / "config.toml", top / ".agents" / "skills")
    if host == "gemini":
        settings = own / "settings.json"
        return Layout(host, settings, settings, own / "skills", own / "commands")
    return Layout(host, own / "hooks.json", own / "mcp.json", own / "skills")


def detected(root: str) -> list[str]:
    """The hosts that have a settings folder or are on the PATH. None is run."""
    return [
        host
        for host in NAMES
        if _user_folder(host).is_dir() or Path(root, f".{host}").is_dir() or shutil.which(host)
    ]


def chosen(named: Iterable[str], root: str) -> list[str]:
    if hosts := list(dict.fromkeys(named)) or detected(root):
        return hosts
    raise HardwayError("No coding agent was found; name one, as in --host claude.")


def _user_folder(host: str) -> Path:
    variable = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}.get(host, "")
    return Path(os.environ.get(variable) or Path.home() / f".{host}").expanduser()
