"""A summary that someone wrote for a milestone, shown only while what it rests on is unchanged.

Nothing here writes one: a synthesis is recorded, and then shown or withheld.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from hardway.accounts import Session
from hardway.base.errors import ConflictError, HardwayError
from hardway.base.language import Phrase
from hardway.collection import text
from hardway.lessons import standing
from hardway.lessons.citations import Citation, State
from hardway.lessons.milestones import store
from hardway.lessons.milestones.binding import Change, context_changes, fingerprint
from hardway.lessons.milestones.review import Review
from hardway.storage import batches, marks

Basis = Mapping[str, Any]  # lessons, sources, milestone and reporting_date


class Claim(NamedTuple):
    text: str
    lesson: str  # a label
    passage: str  # a citation, such as 3:12


@dataclass(frozen=True)
class Synthesis:
    author: str
    model_written: bool
    day: date
    fingerprint: str
    claims: Sequence[Claim]  # none while it is withheld
    withheld: Sequence[Change]  # the reasons
    recorded_by: str = ""  # the account; `author` is only what was typed

    def as_json(self) -> dict[str, Any]:
        return {
            "status": "withheld" if self.withheld else "recorded",
            "author": self.author,
            "recorded_by": self.recorded_by or None,
            "model_written": self.model_written,
            "date": self.day,
            "fingerprint": self.fingerprint,
            "claims": [claim._asdict() for claim in self.claims],
            "reasons": [change.as_json() for change in self.withheld],
        }


def record(
    session: Session,
    milestone_id: int,
    author: str,
    claims: Sequence[Claim],
    *,
    model_written: bool = False,
    seen: str | None = None,
) -> Synthesis:
    """Keep a synthesis, if every claim is cited. `seen` is the fingerprint that its writer saw."""
    with session.write(Phrase("Record a synthesis"), f"#{milestone_id}") as operation:
        review = Review(session, store.to_change(session, milestone_id))
        if not (author := text.label(author)):
            raise HardwayError("A synthesis needs its author.")
        if not claims:
            raise HardwayError("A synthesis needs at least one claim.")
        cited = [_checked(session, review, n, claim) for n, claim in enumerate(claims, start=1)]
        basis = _basis(session, review)
        if seen not in (None, _fingerprint(basis)):
            raise ConflictError(
                "The queue or the milestone changed while you were writing; read it again first."
            )
        row = {
            "id": operation.new_ids("syntheses")[0],
            "milestone_id": milestone_id,
            "author": author,
            "model_written": model_written,
            "day": session.today,
            "claims": json.dumps(cited, ensure_ascii=False),
            "basis": json.dumps(basis, ensure_ascii=False),
            "recorded_by": session.user.id,
        }
        operation.insert("syntheses", [row])
        store.name_in_log(operation, review.milestone)
        return Synthesis(
            author, model_written, session.today, _fingerprint(basis), cited, (), session.user.name
        )


def latest(session: Session, review: Review) -> Synthesis | None:
    row = session.db.one(
        """SELECT s.*, u.name FROM syntheses s JOIN accounts_users u ON u.id = s.recorded_by
           WHERE milestone_id = ? ORDER BY s.id DESC LIMIT 1""",
        (review.milestone.id,),
    )
    if row is None:
        return None
    basis = json.loads(row["basis"])
    reasons = list(_differences(basis, _basis(session, review)))
    return Synthesis(
        row["author"],
        bool(row["model_written"]),
        date.fromisoformat(row["day"]),
        _fingerprint(basis),
        claims=[] if reasons else [Claim(*claim) for claim in json.loads(row["claims"])],
        withheld=reasons,
        recorded_by=row["name"],
    )


def current_fingerprint(session: Session, review: Review) -> str:
    return _fingerprint(_basis(session, review))


def _fingerprint(basis: Basis) -> str:
    """A project counts by its id. Its name is kept only to tell what changed."""
    return fingerprint({**basis, "milestone": {**basis["milestone"], "project": ""}})


def _basis(session: Session, review: Review) -> Basis:
    """What the fingerprint covers. Actions are left out, and so is today's date."""
    lessons, cited = {}, set()
    for item in review.queued():
        found = item.standing
        lessons[found.lesson.label] = fingerprint([found.version, found.entry.content.dumps()])
        cited |= {citation.source for citation in found.lesson.citations}
    sources = {
        str(source): f"{version} {added_at}"
        for batch in batches(sorted(cited))
        for source, version, added_at in session.db.all(
            f"""SELECT s.id, s.version, v.added_at FROM sources s
                JOIN source_versions v ON v.source_id = s.id AND v.version = s.version
                WHERE s.id IN ({marks(batch)})""",
            batch,
        )
    }
    return {
        "lessons": lessons,
        "sources": sources,
        "milestone": review.milestone.context(),
        "reporting_date": review.milestone.reports_on.isoformat(),
    }


def _checked(session: Session, review: Review, number: int, claim: Claim) -> Claim:
    if not (said := text.tidy(claim.text)):
        raise HardwayError("Claim {number} is empty.", number=number)
    if not (claim.lesson.strip() and claim.passage.strip()):
        raise HardwayError("Claim {number} must cite a lesson and its passage.", number=number)
    found, wanted = standing.get(session, claim.lesson), Citation.parse(claim.passage)
    label = found.lesson.label
    if all(place.entry_id != found.id for place in review.places):
        raise HardwayError(
            "Claim {number} cites {label}, which is not in this milestone’s queue.",
            number=number,
            label=label,
        )
    for quote in found.quotes:
        cited = quote.citation
        same = wanted in (cited, Citation(cited.source, cited.passage))
        if same and quote.state is not State.GONE:
            return Claim(said, label, str(cited))
    raise HardwayError(
        "Claim {number} cites passage {passage}, which is not one that {label} rests on.",
        number=number,
        passage=wanted,
        label=label,
    )


def _differences(then: Basis, now: Basis) -> Iterator[Change]:
    """At least one, whenever the two fingerprints differ."""
    old, new = then["lessons"], now["lessons"]
    groups = {
        Phrase("Joined the queue: {labels}."): [label for label in new if label not in old],
        Phrase("Left the queue: {labels}."): [label for label in old if label not in new],
        Phrase("Revised: {labels}."): [key for key in old if new.get(key, old[key]) != old[key]],
    }
    for sentence, labels in groups.items():
        if labels:
            yield Change("lesson", sentence, {"labels": text.first_line(", ".join(labels), 200)})
    # The set of sources changes only with the lessons that cite them.
    for source, version in then["sources"].items():
        if now["sources"].get(source, version) != version:
            yield Change("source", Phrase("Source {id} has changed."), {"id": source})
    yield from context_changes(then["milestone"], now["milestone"])
    if (before := then["reporting_date"]) != (after := now["reporting_date"]):
        yield Change("reporting_date", Phrase("The reporting date changed."), {}, before, after)
