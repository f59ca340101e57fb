"""One ranking over the register's lessons and the shelves of a project's agent."""

from hardway.accounts import Session
from hardway.agents import offers
from hardway.agents import recall as agent_recall
from hardway.agents.index import ShelfIndex
from hardway.agents.shelves import OFFERED, Project
from hardway.lessons import related
from hardway.lessons.related import Related


def recall(session: Session, project: Project, text: str, limit: int = 10) -> list[Related]:
    """Best first. Both sides are scored by `hardway.matching`, so their scores compare."""
    if not limit:
        return []
    found = related.find(session, text, limit)
    if not session.user.is_operator:
        return found
    # An offered lesson is a copy of one in the register, so those places are asked for in addition.
    copies = [
        s for s in project.shelves() if s.scope == OFFERED and offers.name_of(s) != offers.TEAM
    ]
    offered = sum(len(shelf.paths()) for shelf in copies)
    for hit in agent_recall.recall(project, text, limit + offered):
        row, evidence = hit.row, (list(hit.matched), round(hit.score, 3), hit.confident)
        if row.shelf not in copies:
            found.append(Related(row.id, row.id, row.entry_type, row.title, *evidence))
    return sorted(found, key=lambda each: -each.score)[:limit]


def unsearched(project: Project) -> int:
    """How many entries `recall` leaves out, because nobody here has trusted their shelf."""
    with ShelfIndex(project) as index:
        return index.overview.untrusted
