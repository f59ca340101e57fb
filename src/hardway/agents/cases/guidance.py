"""What the agent is told about its case. It is put as facts, since models distrust orders."""

from __future__ import annotations

from hardway.agents.cases.case import ASCENDED, FOLLOWUP_NEEDED, SUMMARIZING, Case
from hardway.agents.entry import NOTE, one_line
from hardway.agents.response import defuse, fenced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardway.agents.cases.conversations import Conversation
    from hardway.agents.settings import Settings
    from hardway.agents.shelves import Project

MAX_CHARS = 9000  # hosts cut a hook's output near 10,000


def advise(
    project: Project, conversation: Conversation, settings: Settings, *, restore: bool = False
) -> tuple[Conversation, str]:
    """The next step of the open case. With `restore`, its history too, as after compaction."""
    case = conversation.open_case
    if case is None:
        return conversation, ""
    lines = settings.lines(" ".join(case.feedback))
    head = (
        f"Hardway case (skill: mistakebook; session: {one_line(conversation.session, 80)}): "
        f"{case.entry_type}, {case.state}, mode {case.mode}, rejections {case.rejection_count}."
    )
    text = f"{head}\n{_next_step(case, lines)}"
    if case.mode == ASCENDED and (restore or case.awaits_a_fix):
        from hardway.agents.cases.ascended import brief

        retrieved, sources = brief(project, case, history(case), MAX_CHARS - len(text) - 1)
        case = case.but(sources=list(dict.fromkeys([*case.sources, *sources]))[-40:])
        return conversation.but(case=case), f"{text}\n{retrieved}"
    if restore:
        text += "\n" + fenced("The case so far (recorded data):", history(case))
    return conversation, text


def history(case: Case) -> list[str]:
    """The correction chain, in under 3,000 characters."""
    chain = [*case.feedback[:1], *case.feedback[1:][-4:]]
    parts = [
        ("Original prompt", case.original_prompt, 400),
        ("Original reply", case.original_reply, 300),
        *(("User", remark, 300) for remark in chain),
        ("Latest fix", case.latest_fix, 400),
        ("Candidate notes", "; ".join(n for n in case.candidate_notes if n not in chain), 250),
    ]
    return [f"{name}: {defuse(one_line(text, limit))}" for name, text, limit in parts if text]


def _next_step(case: Case, lines: dict[str, str]) -> str:
    if case.state == SUMMARIZING:
        return (
            "The user has confirmed. The `archive` tool (or `hardway agent archive`) now accepts "
            f"the entry, in this turn only. The scope is guessed to be {case.scope_guess}. "
            "If their yes was about other work done since, the `case` tool drops the case instead."
        )
    if case.awaits_a_fix and case.mode == ASCENDED:
        return (
            f'{case.escalation_reason} In Ascended Mode the reply opens with "{lines["escalate"]}" '
            "and says why the earlier tries failed, what was consulted, and the one approach now "
            f'taken. After the fix it ends with "{lines["ask"]}"'
        )
    if case.entry_type == NOTE:
        return (
            "The user seems to want something remembered. The reply sums the note up, with any "
            f'further remarks merged in, says why it will last, and ends with "{lines["offer"]}" '
            "If they meant no note, or have moved on, the `case` tool drops it."
        )
    if not case.awaits_a_fix:
        return (
            "The user has given no clear verdict on the fix, so nothing can be archived. If they "
            "are still unhappy, the `case` tool records a rejection; if they have moved on, it "
            f'drops the case. Otherwise the reply ends with "{lines["ask"]}"'
        )
    if case.state == FOLLOWUP_NEEDED:
        return f'The user wants another fix. The reply that makes it ends with "{lines["ask"]}"'
    return (
        "The user may be correcting the last reply. If so, this reply opens with "
        f'"{lines["announce"]}", makes the fix, and ends with "{lines["ask"]}" '
        "If not, the `case` tool drops the case and none of this is mentioned."
    )
