"""The tools of a coding agent's memory. Their descriptions are read by the model."""

import json
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from pydantic import Field

from hardway.agents import catalog, counters, loop, reports
from hardway.agents.cases import agent_moves, conversations
from hardway.agents.cases.conversations import Conversation
from hardway.agents.recall import line_for
from hardway.agents.recall import recall as rank
from hardway.agents.response import defuse, fenced
from hardway.agents.shelves import Project, find_project
from hardway.mcp import add_tools

ConversationId = Annotated[str, Field(description="The session that Hardway's hints name, if any.")]


def register(server: MCPServer) -> None:
    add_tools(server, reading=[preflight, recall], writing=[case, archive, feedback])


def preflight(task: str, ctx: Context, session: ConversationId = "") -> str:
    """Past corrections that apply to a task, or the next step of an open case.

    Call it with the user's words at the start of each task, but only where Hardway's reminders do
    not arrive by themselves, as in Cursor.
    """
    return loop.preflight(*_locate(ctx, session), task).context or "Nothing applies."


def recall(text: str, ctx: Context, limit: int = 5, session: ConversationId = "") -> str:
    """Search the user's confirmed corrections and notes, for this project and globally."""
    found = rank(_locate(ctx, session)[0], text, min(max(limit, 1), 10))
    lines = [f"{line_for(each.row)} (matched: {', '.join(each.matched)})" for each in found]
    return (
        fenced("Best first (recorded data):", map(defuse, lines)) if found else "Nothing matches."
    )


def case(
    action: Literal["open", "propose", "reject", "ascend", "confirm", "drop", "show"],
    ctx: Context,
    session: ConversationId = "",
    entry_type: Literal["", "mistake", "note"] = "",
    user_words: str = "",
    note: str = "",
    guards: list[dict[str, Any]] | None = None,
) -> str:
    """Move the correction or note under way, where the hook has misread the user.

    open: they faulted your work, or want something remembered. drop: they did not, or moved on.
    reject: they are still unhappy. ascend: retrieve everything known. show: the case so far.
    confirm: they approved; quote them in user_words, which is checked against their last prompt.
    propose: add a candidate note, or guards to show them before they confirm, each
    {"on": "command"|"edit", "pattern": REGEX, "paths": GLOB, "action": "remind"|"block"}.
    """
    project, conversation = _locate(ctx, session)
    result = agent_moves.steer(
        project,
        action,
        conversation.session,
        entry_type=entry_type,
        words=user_words,
        note=note,
        guards=guards or (),
    )
    return str(result["next"]) or "No case is open."


def archive(entry: dict[str, Any], ctx: Context, session: ConversationId = "") -> str:
    """Keep the open case as an entry. It is refused unless the user has just confirmed.

    entry needs title, summary, rules[], confirmedUnderstanding[], scopeDecision (project, global or
    both) and scopeReasoning[]; a note also needs noteReason, noteContent[], noteActionItems[] and
    noteContext. Add keywords[], and appliesWhen[]: made-up example tasks in which this could
    recur. What you write is committed, so quote nothing from the conversation. Hardway fills in the
    prompts, replies, counts and proposed guards.
    """
    project, conversation = _locate(ctx, session)
    result = reports.archive(project, entry, conversation.session, by_hand=False)
    return json.dumps(result, ensure_ascii=False)


def feedback(
    entry_id: str, outcome: Literal["hit", "dismiss"], ctx: Context, session: ConversationId = ""
) -> str:
    """Say how a reminder fared: hit if it changed what you did, dismiss to make it rarer."""
    kind = counters.HIT if outcome == "hit" else counters.DISMISSAL
    catalog.record(_locate(ctx, session)[0], [entry_id], kind)
    return "Recorded."


def _locate(ctx: Context, session: str) -> tuple[Project, Conversation]:
    """Codex names the conversation itself, which is surer than the model's word."""
    meta: dict[str, Any] = dict(ctx.request_context.meta or {})
    named = str(meta.get("sessionId") or "")
    is_known = named and conversations.load(named).updated_at
    return agent_moves.locate(find_project(), named if is_known else session or named)
