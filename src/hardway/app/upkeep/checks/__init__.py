"""Finding damage, and mending what can be derived again. A repair never deletes a fact."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from hardway.accounts import Session
from hardway.app.upkeep.checks import contents, counts, history, structure
from hardway.app.upkeep.checks.findings import Finding
from hardway.base.errors import DamagedError
from hardway.base.language import Phrase
from hardway.storage import backups

# Later checks read what earlier ones mend.
_CHECKS = (structure.orphans, contents.cards, contents.entries, history.derived, counts.kept)


@dataclass(frozen=True)
class Report:
    problems: list[Finding]  # as things now stand
    repaired: list[Finding]

    def as_json(self) -> dict[str, object]:
        return {
            "ok": not self.problems,
            "problems": [finding.as_json() for finding in self.problems],
            "repaired": [finding.as_json() for finding in self.repaired],
        }


def check(session: Session, *, repair: bool = False) -> Report:
    db = session.db
    problems, repaired = _problems(session), []
    if repair and any(finding.mend for finding in problems):
        try:
            backups.back_up(db, "before-repair")
            with session.write(Phrase("Repair"), undoable=False):
                for finding in chain(structure.physical(db), _findings(session)):
                    if finding.mend:
                        finding.mend()
                        repaired.append(finding)
        except DamagedError:
            return Report(problems, [])
        problems = _problems(session)
    return Report(problems, repaired)


def _problems(session: Session) -> list[Finding]:
    if broken := list(structure.physical(session.db)):
        return broken  # nothing else that is read from this file can be relied on
    with session.db.frozen():
        return list(_findings(session))


def _findings(session: Session) -> Iterator[Finding]:
    for each in _CHECKS:
        yield from each(session.db)
    yield from history.future(session)
