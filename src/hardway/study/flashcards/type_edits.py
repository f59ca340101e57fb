"""Changing a note type, and with it every flashcard of that type."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from hardway.accounts import Session, access
from hardway.accounts.access import Role
from hardway.base.errors import ForbiddenError, HardwayError
from hardway.base.language import Phrase
from hardway.collection import cards, note_types, store, text
from hardway.collection.entry import Entry
from hardway.collection.note_types import NoteType, Template
from hardway.storage import Operation, batches
from hardway.study.flashcards.flashcard import Flashcard

_FIELD_IN_TEMPLATE = re.compile(r"(\{\{\s*+[#^/]?(?:[^{}:]*+:)*+\s*+)([^{}:]+?)(\s*\}\})")
_FIELD_NAME = re.compile(r'[^#^/{}:"][^{}:"]*')


def edit(
    session: Session,
    type_id: str,
    *,
    name: str | None = None,
    css: str | None = None,
    fields: Mapping[str, str | None] | None = None,
    templates: Sequence[tuple[int | None, Template]] | None = None,
) -> NoteType:
    """Change what is given. Each card that remains keeps its id, and so its progress.

    `fields` gives each field's name, in order, with the name that it has now, or None if it is new.
    `templates` gives each with its card's ordinal, or None if it is new; they call a renamed field
    by its old name. The text of a field that is left out stays in the entries' revisions.

    If decks that the user may not edit use the type too, theirs move to a copy, which is returned.
    """
    with session.write(Phrase("Change a note type")) as operation:
        old = note_types.get(session, type_id)
        entry_ids, is_whole = _within_reach(session, old)
        operation.about = old.name
        sources = {each: each for each in old.fields} if fields is None else fields
        renamed = {was: now for now, was in sources.items() if was is not None}
        chosen = list(old.numbered.items()) if templates is None else templates
        unused = count(max(*old.numbered, note_types.last_ordinal(session.db, old.id)) + 1)
        new = replace(
            old,
            name=old.name if name is None else text.label(name),
            css=old.css if css is None else text.tidy(css),
            fields=tuple(sources),
            templates=tuple(_with_fields_renamed(each, renamed) for _, each in chosen),
            numbers=tuple(number or next(unused) for number, _ in chosen),
        )
        _check(old, new, [*filter(None, sources.values())], [n for n, _ in chosen if n])
        new = (note_types.save if is_whole else note_types.add)(session, new)
        for batch in batches(entry_ids):
            _bring_along(session, operation, store.for_editing(session, batch), old, new, renamed)
        return new


def _within_reach(session: Session, note_type: NoteType) -> tuple[list[int], bool]:
    """The entries that an edit changes, and whether the type has no others."""
    if note_type.built_in_as:
        raise HardwayError("The built-in types of card cannot be changed.")
    roles = note_types.roles_over(session, note_type.id)
    entry_ids = note_types.editable_entries(session, note_type.id)
    if roles and not any(roles):
        raise note_types.unknown(note_type.id)
    if roles and not entry_ids:
        raise ForbiddenError("Your role in this book does not allow that; ask its owner.")
    return entry_ids, all(role >= Role.EDITOR for role in roles)


def _with_fields_renamed(template: Template, renamed: Mapping[str, str]) -> Template:
    def slot(match: re.Match[str]) -> str:
        return match[1] + renamed.get(match[2], match[2]) + match[3]

    front, back = (_FIELD_IN_TEMPLATE.sub(slot, side) for side in template[1:])
    return Template(text.label(template.name), front, back)


def _check(old: NoteType, new: NoteType, kept_fields: list[str], kept_cards: list[int]) -> None:
    if not (new.name and new.fields and new.templates):
        raise HardwayError("A note type needs a name, a field and a template.")
    if new.is_cloze and len(new.templates) > 1:
        raise HardwayError("A cloze type has one template.")
    for name in set(new.fields) - set(old.fields):
        if name != text.label(name) or not _FIELD_NAME.fullmatch(name):
            raise HardwayError("A template could not name a field called “{name}”.", name=name)
    if any(
        len(kept) != len({*kept}.intersection(had))
        for kept, had in ((kept_fields, old.fields), (kept_cards, old.numbered))
    ):
        raise HardwayError("Name only fields and templates that this type has, and each once.")


def _bring_along(
    session: Session,
    operation: Operation,
    entries: list[Entry],
    old: NoteType,
    new: NoteType,
    renamed: Mapping[str, str],
) -> None:
    pairs = []
    for entry in entries:
        for book_id in {entry.book_id, *entry.cards.values()} - operation.books:
            access.require(session, book_id, Role.EDITOR)
        was = entry.content.fields
        texts = {now: was[name] for name, now in renamed.items() if name in was}
        flashcard = Flashcard(texts, new)
        details = {**entry.content.details, "type": new.id}
        content = replace(entry.content, fields=texts, details=details)
        pairs.append((entry, replace(entry, content=content, fingerprint=flashcard.fingerprint)))
        # An import may have brought only some of its cards, so only the difference is applied.
        before, after = set(old.ordinals(was)), set(flashcard.ordinals())
        had = set(map(cards.ordinal_of, entry.cards))
        staying = {n for n in had - (before - after) if new.is_cloze or n in new.numbered}
        if not entry.trashed and (wanted := staying | (after - before)) != had:
            if not wanted:
                raise HardwayError("That would leave entry {id} with no card.", id=entry.id)
            cards.keep(
                operation, entry.id, entry.book_id, wanted | (after & _in_trash(session, entry))
            )
    store.revise_all(session, pairs)


def _in_trash(session: Session, entry: Entry) -> set[int]:
    """The ordinals of its cards that wait in the trash."""
    rows = cards.rows_by_entry(session.db, [entry.id])[entry.id]
    return {cards.ordinal_of(card) for card, _, live in rows if not live}
