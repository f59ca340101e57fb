"""Short ways to fill a register and set a milestone."""

from datetime import date

from hardway.lessons import capture
from hardway.lessons.lesson import Lesson
from hardway.lessons.milestones import actions, catalog, store
from hardway.lessons.milestones.actions import Status
from hardway.lessons.milestones.review import Review
from hardway.lessons.sources import store as sources
from hardway.lessons.sources.passage import Block, Document

PASSAGE = "The ramp was too steep for wheelchair users."
DAY = date(2027, 3, 10)


def add_lesson(session, text="Ramps tilt.", project="Station", passage=PASSAGE, **values):
    """Each lesson cites the only passage of a source of its own: L01 cites 1:1."""
    source = sources.add(session, project, Document("Review", [Block(passage)]))
    written = {"stage": "options", "tags": "access", "citations": [f"{source.id}:1"]} | values
    return capture.add(session, Lesson.written(text=text, **written), project)


def add_milestone(session, title="Choose a route", project="Station", day=DAY, **values):
    return store.add(
        session, project, title, day, **{"stage": "options", "tags": "access"} | values
    )


def rewrite_source(session, source_id, *passages):
    sources.add_version(session, source_id, Document("Review", list(map(Block, passages))))


def act(session, label="L01", status="acted", milestone=1, reason="Walked it.", **values):
    return actions.record(session, milestone, label, Status(status), reason, **values)


def review(session, milestone=1):
    return Review(session, catalog.get(session, milestone))


def labels(session, milestone=1):
    return [item.ref for item in review(session, milestone).queued()]
