"""Anki's notes as flashcards."""

import re
from dataclasses import replace

from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.collection import note_types, text
from hardway.collection.note_types import NoteType, Template
from hardway.exchange.anki import exported_notes
from hardway.exchange.anki.references import References
from hardway.exchange.anki.rows import FIELD_SEPARATOR, Note
from hardway.exchange.anki.setup import Setup
from hardway.exchange.job import Job
from hardway.markup import TextFormat
from hardway.study.flashcards.flashcard import Flashcard

_SCRIPT = re.compile(r"<script\b", re.IGNORECASE)
_SPEECH = re.compile(r"\{\{\s*+tts\s|\[anki:tts")
_STOCK_RULE = re.compile(r"\.(?:card|cloze|nightMode \.cloze)\s*+\{[^{}]*+\}")
_OCCLUSION = "image-occlusion-container"  # its script and styles have equivalents here
_OWN_TYPES = {exported_notes.note_type(each): each for each in note_types.BUILT_IN.values()}


class Notes:
    def __init__(self, job: Job, setup: Setup, references: References) -> None:
        self._job = job
        self._setup = setup
        self._references = references
        self._types: dict[int, NoteType] = {}
        self._equals: dict[int, NoteType] = {}  # the stored ones, where there are such

    def flashcard(self, note: Note) -> Flashcard:
        """Unchecked, because Anki keeps cards that ours would refuse, such as empty ones."""
        note_type = self._note_type(note.type_id)
        # As Anki's own check does, run surplus fields into the last.
        values = note.fields.split(FIELD_SEPARATOR, len(note_type.fields) - 1)
        fields = {
            name: kept
            for name, value in zip(note_type.fields, values, strict=False)
            if (kept := text.tidy(self._references.rewritten(value).replace(FIELD_SEPARATOR, "; ")))
        }
        if any(map(_SCRIPT.search, fields.values())):
            self._job.report.note(Phrase("Notes with scripts, which do not run here: {n}."))
        tags = text.tags(tag[: text.MAX_LABEL_CHARS] for tag in note.tags.split())
        return Flashcard(fields, note_type, tags, TextFormat.HTML)

    def to_store(self, flashcard: Flashcard) -> Flashcard:
        """With its type as that is stored."""
        brought, kept = flashcard.type, self._job.note_type(flashcard.type)
        return flashcard if kept.id == brought.id else replace(flashcard, type=kept)

    def ordinal(self, note: Note, place: int) -> int:
        """Of the card at this place in Anki. They differ once a type's templates are edited here."""
        return self._equals[note.type_id].ordinal_at(place)

    def _note_type(self, type_id: int) -> NoteType:
        if type_id not in self._types:
            found = self._setup.note_types.get(type_id)
            if not (found and found.fields and found.templates):
                raise HardwayError("This note's type is missing; run Check Database in Anki.")
            brought = self._types[type_id] = _OWN_TYPES.get(found) or self._converted(found)
            equal = self._equals[type_id] = (
                note_types.equal_to(self._job.stored, brought) or brought
            )
            if brought.files.items() - equal.files.items():  # even if none of its notes changed
                self._job.note_type(brought)
        return self._types[type_id]

    def _converted(self, note_type: NoteType) -> NoteType:
        report = self._job.report
        html = "".join(side for template in note_type.templates for side in template[1:])
        name = note_type.name
        if _OCCLUSION not in html:
            if _SCRIPT.search(html):
                report.note(Phrase("Note types with scripts, which do not run here: {n}."), 1, name)
            if _STOCK_RULE.sub("", note_type.css.replace(exported_notes.CSS, "")).strip():
                report.note(Phrase("Note types whose own styles are not applied: {n}."), 1, name)
        if _SPEECH.search(html):
            report.note(
                Phrase("Note types that speak their text, and are silent here: {n}."), 1, name
            )
        templates = tuple(
            Template(each.name, *map(self._references.rewritten, each[1:]))
            for each in note_type.templates
        )
        fields, css = tuple(map(text.tidy, note_type.fields)), text.tidy(note_type.css[:100_000])
        files = self._references.loaded_by(css + "".join(t.front + t.back for t in templates))
        return replace(note_type, fields=fields, templates=templates, css=css, files=files)
