"""The tools of an assistant that works on a lesson register. The model reads their descriptions."""

from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel, Field

from hardway.accounts import local_session
from hardway.assistant import labels
from hardway.base import json_text
from hardway.base.limits import LARGEST_ID
from hardway.lessons import capture
from hardway.lessons.lesson import Lesson
from hardway.lessons.milestones import review, synthesis
from hardway.lessons.sources import catalog, documents
from hardway.mcp import add_tools

Id = Annotated[int, Field(ge=0, le=LARGEST_ID)]
Offset = Annotated[
    int, Field(ge=0, le=LARGEST_ID, description="How many to skip, for the next page.")
]

_PAGE = 20  # lessons, sources or milestones
_PAGE_OF_PASSAGES = 100


def register(server: MCPServer) -> None:
    add_tools(
        server,
        reading=[list_sources, read_source, list_milestones, milestone_queue],
        writing=[add_source, capture_lesson, record_synthesis],
    )


def list_sources(offset: Offset = 0) -> str:
    """The retrospectives and post-mortems that a lesson can cite."""
    with local_session() as session:
        found = catalog.listed(session, (), _PAGE, offset)
        return json_text.dumps({"total": catalog.count(session), "sources": found})


def read_source(source: Id, offset: Offset = 0) -> str:
    """A source's passages, each with the ref that cites it."""
    with local_session() as session:
        return _passages(catalog.read(session, source), offset)


def add_source(project: str, title: str, text: str) -> str:
    """Keep the user's own account of events, unchanged, and return its passages to cite."""
    with local_session() as session:
        return _passages(catalog.add(session, project, documents.of_text(text, title)), offset=0)


def _passages(source: catalog.SourceText, offset: int) -> str:
    """No more than a model needs, since it pays for each word."""
    page = [
        {key: said for key in ("ref", "section", "text", "cited_by") if (said := getattr(p, key))}
        for p in source.passages[offset:][:_PAGE_OF_PASSAGES]
    ]
    about = {"source": source.id, "title": source.title, "project": source.project}
    return json_text.dumps(about | {"total": len(source.passages), "passages": page})


def capture_lesson(
    title: str,
    text: str,
    recommendation: str,
    citations: Annotated[list[str], Field(description="Refs of passages; at least one.")],
    stage: str = "",
    tags: list[str] | None = None,
    project: Annotated[str, Field(description="By default, that of the first source.")] = "",
    author: Annotated[str, Field(description="Your model's name, if the words are yours.")] = "",
) -> str:
    """Add a lesson that the user has read and agreed to.

    It comes back at milestones that have its stage and one of its tags, so reuse their words.
    """
    lesson = Lesson.written(
        title=title,
        text=text,
        recommendation=recommendation,
        citations=citations,
        stage=stage,
        tags=tags,
        extra=labels.marked({}, author) if author else {},
    )
    with local_session() as session:
        added = capture.capture(session, lesson, project)
    receipt = {key: getattr(added, key) for key in ("ref", "project", "title", "stage", "tags")}
    return json_text.dumps(
        receipt | {"near_duplicates": [each.ref for each in added.near_duplicates]}
    )


def list_milestones(offset: Offset = 0) -> str:
    """Milestones, the coming ones first, with how many queued lessons lack a current action."""
    with local_session() as session:
        return json_text.dumps(review.coming_first(session, _PAGE, offset))


def milestone_queue(milestone: Id, offset: Offset = 0) -> str:
    """The lessons that apply to a milestone, best first, with their passages and actions."""
    with local_session() as session:
        return json_text.dumps(synthesis.material(session, milestone, _PAGE, offset))


class Claim(BaseModel):
    text: str
    lesson: str = Field(description="The ref of a queued lesson, such as L07.")
    passage: str = Field(description="The ref of one of that lesson's passages.")


def record_synthesis(
    milestone: Id,
    fingerprint: Annotated[str, Field(description="As milestone_queue gave it.")],
    author: Annotated[str, Field(description="Your model's name.")],
    claims: list[Claim],
) -> str:
    """Keep a summary of a milestone's queue that the user has read and agreed to.

    It is labelled as model-written, and withheld once what it rests on changes.
    """
    cited = [synthesis.Claim(**claim.model_dump()) for claim in claims]
    with local_session() as session:
        kept = synthesis.record(
            session, milestone, author, cited, model_written=True, seen=fingerprint
        )
    return json_text.dumps(kept)
