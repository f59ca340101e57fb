"""Which parts of Hardway a person has used."""

from enum import StrEnum

from hardway.accounts import Session
from hardway.agents import shelves
from hardway.collection.books import Kind, Library


class Part(StrEnum):
    MISTAKES = "mistakes"
    DECKS = "decks"
    LESSONS = "lessons"
    AGENT = "agent"


_OF_KIND = {Kind.MISTAKE: Part.MISTAKES, Kind.CARD: Part.DECKS, Kind.LESSON: Part.LESSONS}


def parts_in_use(session: Session) -> set[Part]:
    parts = {_OF_KIND[book.kind] for book in Library(session)}
    return parts | {Part.AGENT} if session.user.is_operator and shelves.any_entries() else parts
