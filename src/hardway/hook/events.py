"""Translates each host's events into moments of the loop, and responses into its own format."""

from __future__ import annotations

import json
import os

from hardway.agents.response import Response
from hardway.agents.shelves import find_project
from hardway.base.errors import HardwayError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hardway.agents.guards.acts import Act

GEMINI, CURSOR = "gemini", "cursor"  # the hosts whose formats differ from Claude Code's
START, PROMPT, TOOL, REPLY = "start", "prompt", "tool", "reply"

# Each event's moment, and its host where the name gives that away.
_EVENTS = {
    "SessionStart": (START, ""),
    "UserPromptSubmit": (PROMPT, ""),
    "PreToolUse": (TOOL, ""),
    "Stop": (REPLY, ""),
    "BeforeAgent": (PROMPT, GEMINI),
    "BeforeTool": (TOOL, GEMINI),
    "AfterAgent": (REPLY, GEMINI),
    "sessionStart": (START, CURSOR),
    "beforeSubmitPrompt": (PROMPT, CURSOR),
    "preToolUse": (TOOL, CURSOR),
    "afterAgentResponse": (REPLY, CURSOR),
}
_CURSOR_PREFLIGHT = (
    "Cursor cannot add context to a prompt, so Hardway's reminders and open cases come from its "
    "`preflight` tool, called with each new task and the session {session}."
)
_SHELLS = ("Bash", "PowerShell", "Shell", "run_shell_command")
_EDITORS = (
    "Edit",
    "MultiEdit",
    "Write",
    "NotebookEdit",
    "StrReplace",
    "Delete",
    "write_file",
    "replace",
)


def handle(raw: bytes, host: str) -> str:
    """The output for one event, which may be empty."""
    if not raw.strip():
        return ""
    event = json.loads(raw.decode(errors="replace").lstrip("\ufeff"), strict=False)
    if not isinstance(event, dict):
        raise HardwayError("The hook's input is not a JSON object.")
    name = _text_of(event, "hook_event_name")
    if name not in _EVENTS:
        return ""
    moment, named_host = _EVENTS[name]
    host = named_host or host
    response = _respond(event, moment, host)
    output = _for_cursor(moment, response) if host == CURSOR else _for_others(name, host, response)
    return json.dumps(output, ensure_ascii=False) if output else ""


def _text_of(fields: dict[str, Any], *keys: str) -> str:
    """The first of these fields that holds text."""
    return next(
        (fields[key] for key in keys if isinstance(fields.get(key), str) and fields[key]), ""
    )


def _respond(event: dict[str, Any], moment: str, host: str) -> Response:
    roots = event.get("workspace_roots")
    cwd = _text_of(event, "cwd") or (str(roots[0]) if roots else os.getcwd())
    project = find_project(cwd)
    session = _text_of(event, "conversation_id", "session_id") or f"unnamed:{project.root}"
    if moment == TOOL:
        from hardway.agents.guards.enforcement import on_act

        acts = _acts_of(event, cwd, project.root)
        return on_act(project, session, acts, is_heard=host not in (GEMINI, CURSOR))

    from hardway.agents import loop

    if moment == PROMPT:
        if not (prompt := _text_of(event, "prompt")).strip():
            return Response()
        turn = _text_of(event, "turn_id", "generation_id", "prompt_id")
        return loop.on_prompt(project, session, host, prompt, turn, is_heard=host != CURSOR)
    if moment == REPLY:
        reply = _text_of(event, "last_assistant_message", "prompt_response", "text")
        return loop.on_reply(project, session, host, reply, can_tell=host != CURSOR)
    preface = _CURSOR_PREFLIGHT.format(session=session[:80]) if host == CURSOR else ""
    return loop.on_start(project, session, host, preface)


def _acts_of(event: dict[str, Any], cwd: str, root: str) -> list[Act]:
    """What a tool call is about to do, in the terms that guards check."""
    from hardway.agents.guards import acts

    tool, given = _text_of(event, "tool_name"), event.get("tool_input")
    if isinstance(given, str) and given.startswith("{"):
        given = json.loads(given)
    if not isinstance(given, dict):
        return []
    command = given.get("command")
    command = (
        " ".join(map(str, command)) if isinstance(command, list) else _text_of(given, "command")
    )
    if tool in _SHELLS:
        return acts.command(command, cwd, root)
    if tool == "apply_patch":
        return acts.patch(command, cwd, root)
    path = _text_of(given, "file_path", "path", "notebook_path")
    if tool not in _EDITORS or not path:
        return []
    if content := _text_of(given, "content", "contents"):
        return [acts.overwrite(path, content, cwd, root)]
    return [
        acts.replacement(
            path,
            _text_of(edit, "old_string"),
            _text_of(edit, "new_string", "new_source"),
            cwd,
            root,
        )
        for edit in given.get("edits") or [given]
        if isinstance(edit, dict)
    ]


def _for_others(name: str, host: str, response: Response) -> dict[str, Any]:
    """Never `allow`, which skips the user's own permission prompt. Codex rejects extra keys."""
    if response.denial and host == GEMINI:
        return {"decision": "deny", "reason": response.denial}
    output: dict[str, Any] = {"systemMessage": response.notice} if response.notice else {}
    if response.denial:
        denial = {"permissionDecision": "deny", "permissionDecisionReason": response.denial}
        output["hookSpecificOutput"] = {"hookEventName": name, **denial}
    elif response.context:
        output["hookSpecificOutput"] = {
            "hookEventName": name,
            "additionalContext": response.context,
        }
    return output


def _for_cursor(moment: str, response: Response) -> dict[str, Any]:
    if response.denial:
        reason = response.denial
        return {"permission": "deny", "agent_message": reason, "user_message": reason}
    if moment == START:
        return {"additional_context": response.context}
    return {"continue": True} if moment == PROMPT else {}
