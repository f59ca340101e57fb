"""Checks the set-up from end to end, and says what to do about each problem."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

from hardway.agents import faults, shelf_writer
from hardway.agents.guards import review
from hardway.agents.hosts import install, settings_files
from hardway.agents.hosts.layout import EVENTS, NAMES, Layout, layout
from hardway.agents.index import ShelfIndex
from hardway.agents.shelves import OUTBOX_FOLDER, Project, entry_names
from hardway.base.errors import HardwayError

OK, WARNING, PROBLEM = "ok", "warning", "problem"
_SHOWN_FAULTS = 5


@dataclass(frozen=True)
class Finding:
    status: str
    subject: str
    message: str


def examine(project: Project, hosts: list[str]) -> list[Finding]:
    """With no `hosts`, those that Hardway is installed in."""
    findings = []
    for host in hosts or NAMES:
        places = {"user": layout(host, None), "project": layout(host, project.root)}
        found = [
            Finding(status, f"{NAMES[host]} ({scope})", message)
            for scope, where in places.items()
            for status, message in _host(where)
        ]
        if hosts and not found:
            found = [Finding(PROBLEM, NAMES[host], "Not installed; run `hardway agent install`.")]
        findings += found
    if not findings:
        findings = [Finding(PROBLEM, "Hosts", "None is set up; run `hardway agent install`.")]
    return [*findings, _try_the_hook(), *_shelves(project), *_faults()]


def _host(where: Layout) -> Iterator[tuple[str, str]]:
    try:
        settings = settings_files.parse_json(where.hooks, install.read(where.hooks))
        commands = settings_files.hook_commands(settings)
        server = _server_command(where)
    except HardwayError as error:
        yield WARNING, str(error)
        return
    if not commands and not server:
        return
    missing = [f"the {event} hook" for event in EVENTS[where.host] if event not in commands]
    missing += [] if server else ["the MCP server"]
    missing += [
        f"the {n} skill" for n in install.SKILLS if not (where.skills / n / "SKILL.md").exists()
    ]
    programs = {shlex.split(command)[0] for command in commands.values()} | {server}
    missing += sorted(program for program in programs if program and not shutil.which(program))
    if missing:
        yield PROBLEM, f"Missing {', '.join(missing)}; run `hardway agent install` again."
    elif settings.get("disableAllHooks"):
        yield PROBLEM, f"disableAllHooks is set in {where.hooks}."
    else:
        trust = " Codex runs hooks only once you trust them in /hooks." * (where.host == "codex")
        yield OK, f"Hooks, MCP server and skills are in place.{trust}"


def _server_command(where: Layout) -> str:
    text = install.read(where.servers)
    if where.servers.suffix == ".toml":
        servers = settings_files.parse_toml(where.servers, text).unwrap().get("mcp_servers")
    else:
        servers = settings_files.parse_json(where.servers, text).get("mcpServers")
    ours = servers.get(settings_files.SERVER) if isinstance(servers, dict) else None
    return str(ours.get("command", "")) if isinstance(ours, dict) else ""


def _try_the_hook() -> Finding:
    """Runs our own hook in a scratch folder. A command from a settings file is never run."""
    with tempfile.TemporaryDirectory() as scratch:
        event = {"hook_event_name": "UserPromptSubmit", "prompt": "/mistakebook", "cwd": scratch}
        command = [
            sys.executable,
            "-P",
            "-c",
            "from hardway.hook import main; main()",
            "--home",
            scratch,
        ]
        done = subprocess.run(command, input=json.dumps(event).encode(), capture_output=True)
    if b"Hardway case" in done.stdout:
        return Finding(OK, "Hook", "It answers a trial prompt.")
    return Finding(PROBLEM, "Hook", "It does not answer a trial prompt; install Hardway again.")


def _shelves(project: Project) -> Iterator[Finding]:
    try:
        with shelf_writer.writing():
            pass
    except HardwayError as error:
        yield Finding(PROBLEM, "Data folder", str(error))
    with ShelfIndex(project) as index:
        overview = index.overview
    yield Finding(OK, "Shelves", f"Entries in use: {overview.count:,}.")
    for path, reason in overview.broken:
        yield Finding(PROBLEM, path, reason)
    for _, path, _ in shelf_writer.quoting(project):
        message = "It quotes a conversation; `hardway agent unquote` moves that to the data folder."
        yield Finding(WARNING, path, message)
    if overview.untrusted:
        message = f"Entries unused until you run `hardway agent trust`: {overview.untrusted:,}."
        yield Finding(WARNING, "Project shelf", message)
    if waiting := len(review.waiting(project)):
        yield Finding(
            WARNING, "Guards", f"Awaiting approval: {waiting}. See `hardway agent guard list`."
        )
    if entry_names(outbox := os.path.join(project.root, OUTBOX_FOLDER)):
        yield Finding(
            WARNING, outbox, "It holds entries; read them, then run `hardway agent trust`."
        )


def _faults() -> Iterator[Finding]:
    logged = faults.logged()
    for line in logged[-_SHOWN_FAULTS:]:
        yield Finding(WARNING, "Hook fault", line)
    if logged:
        yield Finding(WARNING, "Hook faults", f"Logged: {len(logged)}. Clear them with --clear.")
