"""What happens at each moment of a conversation, whichever host reports it."""

from __future__ import annotations

import os

from hardway.agents import counters, files, recall, settings, turns
from hardway.agents.cases import conversations, prompts
from hardway.agents.cases.conversations import Conversation, keepable
from hardway.agents.entry import read_guard
from hardway.agents.index import ShelfIndex
from hardway.agents.response import Response, defuse
from hardway.agents.shelves import OUTBOX_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardway.agents.shelves import Project

INDEX_SECONDS = 8  # a first look at a huge shelf stops here, well inside the hook's timeout


def on_start(project: Project, session: str, host: str, preface: str = "") -> Response:
    """Give the memory pages, and restore an open case after compaction or a resume."""
    from hardway.agents import memory, shelves
    from hardway.agents.cases import guidance

    empty_outbox(project)
    conversation = _join(project, session, host)
    with ShelfIndex(project, INDEX_SECONDS) as index:
        pages = [memory.page(index, shelf) for shelf in project.own_shelves()]
        conversation, notice = _notices(index, conversation, at_start=True)
    conversation, advice = guidance.advise(project, conversation, settings.load(), restore=True)
    room = min(memory.MAX_STARTUP_CHARS, guidance.MAX_CHARS - len(advice)) - len(preface) - 1
    rules = memory.startup(pages, room)
    if _save(conversation):
        conversations.forget_old()
        for page in pages:
            if os.path.isdir(page.shelf.base):
                shelves.remember(project)
                page.save()
    return Response(context="\n".join(filter(None, [preface, rules, advice])), notice=notice)


def on_prompt(
    project: Project, session: str, host: str, prompt: str, turn: str = "", *, is_heard: bool = True
) -> Response:
    """Move the case, or else run the preflight. Not every host lets the agent hear the answer."""
    empty_outbox(project)
    conversation, chosen = _join(project, session, host), settings.load()
    if not (prompt := prompts.users_words(prompt)):
        _save(conversation.but(in_background=True))
        return Response()
    if turn and turn == conversation.turn and keepable(prompt) == conversation.prompt:
        return Response()  # installed for both the user and the project, the hook runs twice
    conversation = prompts.hear(conversation, prompt, chosen)
    conversation = conversation.but(has_hooks=True, turn=turn, in_background=False)
    response = Response()
    try:
        if conversation.verdict in prompts.SWITCHES:
            conversation, response = _switch_scholar(conversation)
        elif is_heard:
            conversation, response = _respond(project, conversation, prompt, chosen)
    finally:
        _save(conversation)  # a fault in retrieval must not lose the user's verdict
    return response


def preflight(project: Project, conversation: Conversation, task: str) -> Response:
    """For an agent that asks, since its host's hooks cannot tell it."""
    conversation, response = _respond(project, conversation, task, settings.load())
    if conversation.has_hooks or conversation.case:  # otherwise conversations cannot be told apart
        conversations.save(conversation)
    return response


def _respond(
    project: Project, conversation: Conversation, task: str, chosen: settings.Settings
) -> tuple[Conversation, Response]:
    """The open case's next step, or the reminders that this task calls for."""
    if conversation.open_case:
        from hardway.agents.cases import guidance

        conversation, advice = guidance.advise(project, conversation, chosen)
        return conversation, Response(context=advice)
    if not conversation.wants_preflight(chosen.scholar):
        return conversation, Response()
    with ShelfIndex(project, INDEX_SECONDS) as index:
        found = recall.ranked(index, task, recall.MAX_REMINDERS, is_prompt=True)
        rows = recall.preflight(found, conversation.shown)
        recall.count(index, [row.id for row in rows], counters.RETRIEVAL)
        conversation, notice = _notices(index, conversation, at_start=False)
    conversation = conversation.but(shown=[*conversation.shown, *(row.id for row in rows)])
    return conversation, Response(context=recall.reminder(rows), notice=notice)


def on_reply(
    project: Project, session: str, host: str, reply: str, *, can_tell: bool = True
) -> Response:
    """Keep the reply as the latest fix, and show the user any guard that goes with it."""
    empty_outbox(project)
    before = _join(project, session, host)
    after, notices = before.but(turn="", to_tell=(), just_dropped=False), list(before.to_tell)
    if not before.in_background:
        after = after.but(reply=keepable(reply))
        if (case := before.open_case) and (replied := case.replied(after.reply)) != case:
            if can_tell:
                replied = replied.but(shown_guards=replied.proposed_guards)
            after = after.but(case=replied)
            conversations.journal(after, "replied", after.reply)
            notices += [
                f"Confirming also turns on a guard: {read_guard(guard)}."
                for guard in replied.shown_guards
            ]
    _save(after)
    return Response(notice=_as_notice(notices))


def _join(project: Project, session: str, host: str) -> Conversation:
    try:
        conversation = conversations.load(session)
    except OSError:
        conversation = Conversation(session=session)
    return conversation.but(root=project.root, host=host)


def _save(conversation: Conversation) -> bool:
    """A full or read-only disk must not also cost the reminder."""
    try:
        conversations.save(conversation)
    except OSError as error:
        from hardway.agents import faults

        faults.log(f"The conversation could not be saved: {error}")
        return False
    return True


def empty_outbox(project: Project) -> None:
    """Shelve anything that was archived from inside a sandbox."""
    if os.path.isdir(os.path.join(project.root, OUTBOX_FOLDER)):
        from hardway.agents import archive, faults
        from hardway.base.errors import HardwayError

        try:
            archive.deliver(project)
        except (HardwayError, OSError) as error:
            faults.log(f"The outbox could not be shelved yet: {error}")


def _switch_scholar(conversation: Conversation) -> tuple[Conversation, Response]:
    is_on = conversation.verdict in (turns.SCHOLAR_ON, turns.SCHOLAR_ON_FOR_GOOD)
    for_good = conversation.verdict in (turns.SCHOLAR_ON_FOR_GOOD, turns.SCHOLAR_OFF_FOR_GOOD)
    if for_good:
        settings.change(scholar=is_on)
    extent = "for good" if for_good else "for this conversation"
    context = f"Hardway has turned its scholar reminders {'on' if is_on else 'off'} {extent}."
    return conversation.but(scholar=None if for_good else is_on), Response(context=context)


def _notices(
    index: ShelfIndex, conversation: Conversation, *, at_start: bool
) -> tuple[Conversation, str]:
    """What needs the user's attention, once a conversation."""
    overview, notices = index.overview, []
    if overview.untrusted and at_start:
        notices.append("This project's shelf is not in use until you run `hardway agent trust`.")
    if overview.broken:
        (path, reason), others = overview.broken[0], len(overview.broken) - 1
        more = f" Other broken files: {others}. See `hardway agent doctor`." if others else ""
        notices.append(f"{path} is skipped. {reason}{more}")
    if overview.guards:
        from hardway.agents import approvals

        decided = {base: approvals.decisions(shelf) for base, shelf in index.shelves.items()}
        if waiting := sum(each not in decided[base] for base, each in overview.guards):
            notices.append(
                f"Guards that await your approval: {waiting}. See `hardway agent guard list`."
            )
    new = [notice for notice in notices if files.digest(notice) not in conversation.told]
    return conversation.but(told=[*conversation.told, *map(files.digest, new)]), _as_notice(new)


def _as_notice(notices: list[str]) -> str:
    return defuse("\n".join(f"Hardway: {notice}" for notice in notices))[:900]
