"""Milestones and planned actions as all-day calendar events. None carries an alarm."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from icalendar import Calendar, Event, Timezone, vText

from hardway.accounts import Session
from hardway.base.language import Translator
from hardway.lessons.milestones import editions, store
from hardway.lessons.milestones.actions import Status
from hardway.lessons.milestones.editions import Content, Edition
from hardway.lessons.milestones.review import Review

_AGENDA = 20  # lessons named in an event
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class _Text(vText):
    """`vText` lets control characters through, and reads a typed `\\N` as a line break."""

    def to_ical(self) -> bytes:
        lines = (re.sub(r"[\\;,]", r"\\\g<0>", line) for line in self.splitlines())
        return _CONTROL.sub("", "\\n".join(lines)).encode()


def event(review: Review, words: Translator) -> bytes:
    """A file that holds the milestone's review alone."""
    return bytes(_calendar(review.session, [_review_event(review, words)]).to_ical())


def feed(session: Session, words: Translator) -> bytes:
    """Every milestone, and each planned action on its due date."""
    reviews = (Review(session, milestone) for milestone in store.between(session))
    events = [
        each
        for review in reviews
        for each in (_review_event(review, words), *_action_events(review, words))
    ]
    calendar = _calendar(session, events)
    calendar["x-wr-calname"] = _Text(words.gettext("Hardway milestones"))
    return bytes(calendar.to_ical())


def _calendar(session: Session, events: Sequence[Content]) -> Calendar:
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Hardway//Milestones//EN")
    for content, edition in zip(events, editions.of(session, events), strict=True):
        calendar.add_component(_all_day(content, edition))
    if not events:  # RFC 5545 requires a component, and a time zone shows as nothing
        calendar.add_component(Timezone.from_tzid("UTC"))
    return calendar


def _review_event(review: Review, words: Translator) -> Content:
    milestone = review.milestone
    lessons = [item.standing.lesson for item in review.queued(limit=_AGENDA)]
    agenda = [f"{lesson.label} {lesson.title}" for lesson in lessons]
    if more := len(review.places) - len(agenda):
        agenda.append(words.gettext("and {n} more", n=more))
    return Content(
        uid=milestone.uid,
        key=(milestone.uid, 0),
        day=milestone.day,
        summary=words.gettext("Lessons review: {title}", title=milestone.title),
        description=_paragraphs(milestone.project, milestone.description, "\n".join(agenda)),
        least=Edition(milestone.revision - 1, milestone.revised_at),
    )


def _action_events(review: Review, words: Translator) -> Iterator[Content]:
    milestone = review.milestone
    for item in review.decided:
        action, lesson = item.action, item.standing.lesson
        if action and action.status is Status.PLANNED and action.due:
            owner = words.gettext("Owner: {owner}", owner=action.owner)
            yield Content(
                uid=f"{milestone.uid}-{lesson.label}",
                key=(milestone.uid, item.standing.id),
                day=action.due,
                summary=words.gettext(
                    "Action due: {label} {title}", label=lesson.label, title=lesson.title
                ),
                description=_paragraphs(action.reason, owner, milestone.title),
                least=Edition(len(item.history) - 1, action.at),
            )


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _all_day(content: Content, edition: Edition) -> Event:
    made = Event()
    made.add("uid", f"{content.uid}@hardway")
    made.add("dtstamp", edition.stamp)
    made.add("sequence", edition.sequence)
    made.add("dtstart", content.day)
    made.add("dtend", content.day + timedelta(days=1))  # the end is exclusive
    made.add("transp", "TRANSPARENT")  # it does not book the whole day
    made["summary"] = _Text(content.summary)
    made["description"] = _Text(content.description)
    return made
