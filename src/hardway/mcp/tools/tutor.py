"""The tools of an assistant that tutors a learner. Their descriptions are read by the model."""

import inspect
from collections.abc import Callable
from itertools import islice
from typing import Annotated, Literal

from mcp.server.mcpserver import Image, MCPServer
from pydantic import Field

from hardway.accounts import Session, local_session
from hardway.agents.hosts import install
from hardway.base import json_text
from hardway.base.language import Translator
from hardway.collection import pictures
from hardway.mcp import add_tools
from hardway.plan.review import weekly
from hardway.study import answers
from hardway.study.mistakes import capture, fields
from hardway.study.mistakes.capture import LoggedMistake
from hardway.study.mistakes.mistake import Mistake
from hardway.study.sitting import chat

Book = Annotated[str, Field(description="A subject or deck; all of them if empty.")]
Card = Annotated[str | int, Field(description="A card such as 12-1, or a mistake's number.")]


def register(server: MCPServer) -> None:
    add_tools(
        server,
        reading=[list_due, draw_card, check_answer, weekly_review],
        writing=[log_mistake, record_result],
    )
    server.prompt()(tutor)


def tutor() -> str:
    """Log mistakes and review them in conversation."""
    return install.skill("tutor").split("---\n", 2)[2].strip()  # for hosts without skills


def log_mistake(
    subject: str,
    question: str,
    wrong_answer: str,
    solution: str,
    error_type: Literal["", "conceptual", "formula", "arithmetic", "reasoning", "reading"] = "",
    tags: list[str] | None = None,
    importance: Literal["high", "mid", "low"] = "mid",
    **others: str,
) -> str:
    """Keep a question that the learner got wrong, and return a receipt to show them.

    question must stand alone; wrong_answer is their own working. Markdown, with maths in $…$.
    tags name the knowledge points. The same question and solution again counts as a repeat.
    """
    mistake = Mistake.written(
        subject=subject,
        title=question,
        mistake=wrong_answer,
        answer=solution,
        type=error_type,
        tags=tags,
        importance=importance,
        **others,
    )
    with local_session() as session:
        return _receipt(capture.log(session, mistake))


def _spell_out_others(tool: Callable[..., str]) -> None:
    """A tool's schema comes from its signature, so each declared field replaces `**others` there."""
    *named, _ = inspect.signature(tool).parameters.values()
    others = [
        inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default="", annotation=str)
        for field in fields.plain_besides("title", "mistake", "answer")
    ]
    vars(tool)["__signature__"] = inspect.Signature([*named, *others], return_annotation=str)


_spell_out_others(log_mistake)


def _receipt(logged: LoggedMistake) -> str:
    repeat = f" again (wrong {logged.times_wrong} times)" if logged.repeat else ""
    lines = {
        "Subject": " › ".join(filter(None, [logged.subject, logged.chapter])),
        "Error type": f"{logged.type or 'none'}{' (suggested)' * logged.type_suggested}",
        "Tags": ", ".join(logged.tags) or "none",
        "Importance": f"{logged.importance}{' (frequently missed)' * logged.frequently_missed}",
        "Next review" if logged.repeat else "First review": logged.due,
    }
    heading = f"Logged mistake #{logged.id}{repeat}"
    return "\n".join([heading, *(f"{name}: {value}" for name, value in lines.items())])


def list_due(book: Book = "", limit: Annotated[int, Field(ge=0, le=100)] = 10) -> str:
    """How many cards are due today, and the first few in study order, without their answers."""
    with local_session() as session:
        return json_text.dumps(chat.due_questions(session, book, limit))


def draw_card(book: Book = "", card: Card = "") -> list[str | Image]:
    """The next due card, or a named one: its question and pictures, and never its answer."""
    with local_session() as session:
        drawn, names = chat.draw(session, book, str(card or ""))
        return [drawn] if isinstance(drawn, str) else _illustrated(session, drawn, names)


def check_answer(card: Card, attempt: str) -> list[str | Image]:
    """Reveal the answer once the learner has tried or given up. Records nothing.

    The verdict on their attempt is right, wrong, or unsure: then judge it yourself.
    """
    with local_session() as session:
        return _illustrated(session, *chat.check(session, str(card), attempt))


def record_result(
    card: Card, result: Literal["wrong", "correct", "hard", "easy"], attempt: str = ""
) -> str:
    """Record, once, how the learner did unaided, and schedule the card. hard and easy are passes."""
    with local_session() as session:
        answered = answers.submit(session, str(card), result, typed=attempt)
    told = {"card": answered.card, "next_review": answered.due, "mastered": answered.mastered}
    return json_text.dumps(told | {"correct_in_a_row": answered.correct_in_a_row})


def weekly_review(weeks_ago: Annotated[int, Field(ge=0, le=2000)] = 0) -> str:
    """The last seven study days: completion, weak and strong areas, and next week's focus."""
    with local_session() as session:
        session.words = Translator(session.user.language or "en")
        return json_text.dumps(weekly.review(session, weeks_ago=weeks_ago))


def _illustrated(session: Session, said: object, names: list[str]) -> list[str | Image]:
    """It counts what cannot be shown, or the model would take part of a card for the whole."""
    jpegs = list(islice(pictures.for_a_model(session, names), pictures.MOST))
    if left_out := len(set(names)) - len(jpegs):
        said = vars(said) | {"pictures_or_sounds_only_in_the_app": left_out}
    return [json_text.dumps(said), *(Image(data=jpeg, format="jpeg") for jpeg in jpegs)]
