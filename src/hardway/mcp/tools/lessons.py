"""The tools of an assistant that works on a lesson register. The model reads their descriptions."""

from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel, Field

from hardway.assistant import labels
from hardway.base.limits import LARGEST_ID
from hardway.lessons import capture
from hardway.lessons import register as lessons
from hardway.lessons.lesson import Lesson
from hardway.lessons.milestones import store, synthesis
from hardway.lessons.milestones.review import Item, Review
from hardway.lessons.sources import catalog, documents
from hardway.mcp import add_tools
from hardway.mcp.sessions import as_text, tool_session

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
    with tool_session() as session:
        found = [each.as_json() for each in catalog.listed(session, (), _PAGE, offset)]
        return as_text({"total": catalog.count(session), "sources": found})


def read_source(source: Id, offset: Offset = 0) -> str:
    """A source's passages, each with the ref that cites it."""
    with tool_session() as session:
        return _passages(catalog.read(session, source), offset)


def add_source(project: str, title: str, text: str) -> str:
    """Keep the user's own account of events, unchanged, and return its passages to cite."""
    with tool_session() as session:
        added = catalog.add_once(session, project, documents.of_text(text, title))
        return _passages(catalog.read(session, added.source.id), offset=0)


def _passages(found: catalog.Reading, offset: int) -> str:
    passages = found.as_json()["passages"]
    page = [
        {key: passage[key] for key in ("ref", "section", "text", "cited_by") if passage[key]}
        for passage in passages[offset:][:_PAGE_OF_PASSAGES]
    ]
    source = {"source": found.source.id, "title": found.source.title, "project": found.project}
    return as_text(source | {"total": len(passages), "passages": page})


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
    with tool_session() as session:
        alike = [each.lesson.label for each in lessons.near_duplicates(session, lesson)]
        added = capture.capture(session, lesson, project).as_json()
    receipt = {key: added[key] for key in ("ref", "project", "title", "stage", "tags")}
    return as_text(receipt | {"near_duplicates": alike})


def list_milestones(offset: Offset = 0) -> str:
    """Milestones, the coming ones first, with how many queued lessons lack a current action."""
    with tool_session() as session:
        found = sorted(store.between(session), key=lambda each: each.day < session.today)
        page = [Review(session, each).as_json() for each in found[offset:][:_PAGE]]
    return as_text({"total": len(found), "milestones": page})


def milestone_queue(milestone: Id, offset: Offset = 0) -> str:
    """The lessons that apply to a milestone, best first, with their passages and actions."""
    with tool_session() as session, session.db.frozen():
        review = Review(session, store.get(session, milestone))
        return as_text(
            {
                "milestone": review.as_json(),
                "fingerprint": synthesis.current_fingerprint(session, review),
                "lessons": [_queued(item) for item in review.queued(offset, _PAGE)],
            }
        )


def _queued(item: Item) -> dict[str, Any]:
    lesson, placed = item.standing.lesson, item.as_json()
    return {key: placed[key] for key in ("rank", "ref", "title", "sum", "state", "action")} | {
        "text": lesson.text,
        "recommendation": lesson.recommendation,
        "passages": [
            {"ref": str(quote.citation), "text": quote.text, "state": quote.state}
            for quote in item.standing.quotes
        ],
    }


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
    with tool_session() as session:
        kept = synthesis.record(
            session, milestone, author, cited, model_written=True, seen=fingerprint
        )
    return as_text(kept.as_json())
