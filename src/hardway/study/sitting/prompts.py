"""A card of either kind as something to ask: its question, its answer and the verdict on a try."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from hardway import markup
from hardway.accounts import Session
from hardway.entries import cards, store
from hardway.entries.books import Book, Kind, Library
from hardway.entries.entry import Entry
from hardway.grading import Verdict, judge
from hardway.markup import TextFormat, cloze, marks
from hardway.storage import batches
from hardway.study.flashcards.card_types import BACK, FRONT
from hardway.study.flashcards.flashcard import Faces, Flashcard
from hardway.study.mistakes.mistake import Mistake


@dataclass(frozen=True)
class Prompt:
    card: int
    entry: Entry
    book: Book  # the card's own, which an imported card need not share with its entry
    source: Flashcard | Mistake

    @property
    def name(self) -> str:
        return cards.card_name(self.card)

    @property
    def ordinal(self) -> int:
        return cards.ordinal_of(self.card)

    @cached_property
    def faces(self) -> Faces:
        """A mistake's back is its solution alone, since its question stays in view."""
        if isinstance(self.source, Mistake):
            return Faces(markup.render(self.source.title), markup.render(self.source.answer))
        return self.source.faces(self.ordinal, self.book.path)

    @cached_property
    def expected(self) -> str:
        """The answer as plain text."""
        if isinstance(self.source, Mistake):
            return markup.plain(self.source.answer)
        return self.source.expected(self.ordinal)

    @cached_property
    def question(self) -> str:
        """As Markdown, with its pictures and sounds. A mistake's photos are not part of it."""
        if isinstance(self.source, Mistake):
            return self.source.title
        if not _is_markdown(self.source):
            front = self.faces.front
            return _with_media(markup.plain(front, TextFormat.HTML), markup.media_names(front))
        if self.source.type.is_cloze:
            return marks.unmarked(cloze.marked(self.source.fields[FRONT], self.ordinal, hide=True))
        return self.source.fields[FRONT if self.ordinal == 1 else BACK]

    @cached_property
    def answer(self) -> str:
        """As Markdown, with its pictures and sounds, and without the question."""
        if isinstance(self.source, Mistake):
            return self.source.answer
        if not _is_markdown(self.source):
            front, back = map(markup.media_names, self.faces)
            return _with_media(self.expected, [name for name in back if name not in front])
        if self.source.type.is_cloze:
            return cloze.answer(self.source.fields[FRONT], self.ordinal)
        return self.source.fields[BACK if self.ordinal == 1 else FRONT]

    def judge(self, typed: str) -> Verdict:
        question, strict = markup.plain(self.question), self.book.strict_accents
        return judge(self.expected, typed, question=question, strict_accents=strict)


def load(session: Session, card_ids: Iterable[int]) -> list[Prompt]:
    """Those of the cards that are live and that this user can read, in the order given."""
    library, found = Library(session), []
    for batch in batches(card_ids):
        entries = {entry.id: entry for entry in store.load(session, map(cards.entry_of, batch))}
        for card in batch:
            if (entry := entries.get(cards.entry_of(card))) and card in entry.cards:
                book = library[entry.cards[card]]
                source = (
                    Mistake.of(entry, book.path)
                    if entry.kind is Kind.MISTAKE
                    else Flashcard.of(session, entry.content)
                )
                found.append(Prompt(card, entry, book, source))
    return found


def get(session: Session, name: str) -> Prompt:
    """By a card's name, or by the id of an entry with one card."""
    store.get(session, cards.parse_name(name)[0])  # says so when it is in the trash
    return load(session, [store.get_card(session, name)])[0]


def _is_markdown(flashcard: Flashcard) -> bool:
    """Whether its front and back, as written, are its question and answer in Markdown."""
    return bool(flashcard.type.built_in_as) and flashcard.text_format is TextFormat.MARKDOWN


def _with_media(text: str, names: list[str]) -> str:
    return "\n".join(filter(None, [text, *(f"![]({name})" for name in names)]))
