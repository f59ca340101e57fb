"""The agent's own moves on a case, for the turns that the hook cannot read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hardway.agents import payload, settings, turns
from hardway.agents.cases import conversations, guidance, prompts
from hardway.agents.cases.case import DISABLED, SUMMARIZING, Case, opened
from hardway.agents.cases.conversations import Conversation, keepable
from hardway.agents.entry import MISTAKE, one_line
from hardway.agents.shelves import Project, project_at
from hardway.base.errors import ConflictError, HardwayError

ACTIONS = ("open", "propose", "reject", "ascend", "confirm", "drop", "show")


def locate(project: Project, session: str = "") -> tuple[Project, Conversation]:
    """The named conversation and its project, or else this project's likeliest conversation."""
    if session and (named := conversations.load(session)).root:
        return project if named.root == project.root else project_at(named.root), named
    recent = conversations.recent(project)
    fresh = Conversation(session=session or f"no-hooks:{project.root}", root=project.root)
    return project, next((each for each in recent if each.open_case), (*recent, fresh)[0])


def steer(
    project: Project,
    action: str,
    session: str = "",
    *,
    entry_type: str = "",
    words: str = "",
    note: str = "",
    guards: Sequence[Any] = (),
) -> dict[str, Any]:
    """Make one of `ACTIONS`, and return the case with its next step.

    `words` quotes the user. Where hooks run, it is checked against what they really said.
    """
    project, conversation = locate(project, session)
    words, case = keepable(words), conversation.open_case
    entry_type = payload.read_fields({"entryType": entry_type})["entry_type"]
    if case is None and action in ("open", "ascend"):
        said = conversation.prompt or words
        case = opened(
            entry_type or MISTAKE, said, conversation.prompt_before, conversation.reply_before
        )
    if case is None:
        if action in ("show", "drop"):
            return {"session": conversation.session, "case": None, "next": ""}
        raise HardwayError("No case is open in this conversation; open one first.")
    case = _moved(case, action, conversation, words)
    if entry_type and case.state != SUMMARIZING:
        case = case.but(entry_type=entry_type)
    if note:
        case = case.proposed(keepable(note))
    if guards:
        case = case.but(
            proposed_guards=[guard.stored_form() for guard in payload.read_guards(guards)]
        )
    conversation, advice = guidance.advise(
        project, conversation.but(case=case), settings.load(), restore=action == "show"
    )
    if action == "drop" and conversation.has_hooks and not conversation.reply:
        conversation = conversation.but(just_dropped=True)
    if action != "show":
        conversations.save(conversation if case.is_open else conversation.but(case=None))
        conversations.journal(conversation, f"{action}, by the agent", words or note)
    shown = conversation.open_case
    brief = (
        {n: getattr(shown, n) for n in ("state", "entry_type", "mode", "rejection_count")}
        if shown
        else None
    )
    return {"session": conversation.session, "case": brief, "next": advice}


def _moved(case: Case, action: str, conversation: Conversation, words: str) -> Case:
    if action == "drop":
        return case.but(state=DISABLED)
    if action == "ascend":
        return case.ascended("The agent asked for it.")
    if action == "confirm":
        _check_confirmation(case, conversation, words)
        return case.confirmed()
    if action == "reject":
        if conversation.has_hooks and case.awaits_a_fix:  # the hook has counted it
            return case
        said = conversation.prompt or words
        return (case if said in case.feedback[-1:] else case.heard(said)).rejected()
    return case


def _check_confirmation(case: Case, conversation: Conversation, words: str) -> None:
    """The hook may miss a "yes" among other things, but the "yes" has to be there."""
    if case.state == SUMMARIZING:
        return
    is_a_yes = turns.classify(words, True) in prompts.CONFIRMATIONS
    if not conversation.has_hooks:
        if is_a_yes:
            return
        raise ConflictError("Quote the user's own words of confirmation, or ask them for one.")
    # Only an opening that ends a sentence counts: "yes" is also in "I cannot say yes".
    said, quoted = conversation.prompt.casefold(), words.casefold().rstrip(".!。！")
    opens_with_it = said.startswith(quoted) and said[len(quoted) :][:1] in ".!\n。！"
    is_new = case.prompts_without_verdict > 0 and conversation.verdict == turns.NONE
    if not (is_a_yes and opens_with_it and is_new):
        raise ConflictError(
            "The user's last prompt, {prompt!r}, does not confirm the case; ask them.",
            prompt=one_line(conversation.prompt, 80),
        )
