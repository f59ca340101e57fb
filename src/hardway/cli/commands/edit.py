from typing import Any

import click

from hardway.accounts import Session, local_session
from hardway.app.reuse import views
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.cli import options
from hardway.cli.entries import print_entry
from hardway.cli.output import json_option
from hardway.collection import store
from hardway.collection.books import Kind
from hardway.collection.note_types import BACK, FRONT, SOURCE
from hardway.collection.photos import album
from hardway.study.flashcards import capture as flashcards
from hardway.study.mistakes import capture as mistakes

_FIELDS = {"front": FRONT, "back": BACK, "source": SOURCE}
_OF_FLASHCARDS = {*_FIELDS, "field", "book", "tags", "type"}
_NOT_OF_MISTAKES = {"front", "back", "field"}


@click.command("edit")
@click.argument("name", metavar="ID")
@options.mistake_options
@click.option("--front", help="A flashcard's front.")
@click.option("--back", help="A flashcard's back.")
@click.option(
    "--field", multiple=True, metavar="NAME=TEXT", help="A field of an imported flashcard."
)
@click.option("--book", help="Move it to this book.")
@json_option
def command(name: str, as_json: bool, **flags: Any) -> None:
    """Change a mistake or a flashcard. Its schedule stays.

    For a flashcard, --type is basic, reversed or cloze.
    """
    given = {flag: value for flag, value in flags.items() if value not in (None, ())}
    if not given:
        raise click.UsageError("Give at least one option, such as --answer or --tags.")
    with local_session() as session:
        [entry_id] = options.ids_or_labels(session, [name])
        with session.write(Phrase("Edit an entry"), f"#{entry_id}"):
            match store.get(session, entry_id).kind:
                case Kind.MISTAKE:
                    _refuse(given.keys() & _NOT_OF_MISTAKES, "a mistake")
                    _edit_mistake(session, entry_id, flags)
                case Kind.CARD:
                    _refuse(given.keys() - _OF_FLASHCARDS, "a flashcard")
                    _edit_flashcard(session, entry_id, given)
                case Kind.LESSON:
                    raise HardwayError("A lesson is changed with `hardway lesson revise`.")
        entry = store.get(session, entry_id)
        album.make_searchable(session, entry.content.photos if "photos" in given else ())
        print_entry(next(views.as_json(session, [entry])), as_json)


def _refuse(flags: set[str], kind: str) -> None:
    if flags:
        flag = min(flags).replace("_", "-")
        raise HardwayError("That entry is {kind}, which has no {flag}.", kind=kind, flag=flag)


def _edit_mistake(session: Session, entry_id: int, flags: dict[str, Any]) -> None:
    own = {flag: value for flag, value in flags.items() if flag not in _NOT_OF_MISTAKES}
    own["subject"] = own.pop("book") or own["subject"]
    mistakes.edit(session, entry_id, **options.mistake_values(session, own))


def _edit_flashcard(session: Session, entry_id: int, given: dict[str, Any]) -> None:
    fields = {field: given[flag] for flag, field in _FIELDS.items() if flag in given}
    for pair in given.get("field", ()):
        field, equals, fields[field] = pair.partition("=")
        if not equals:
            raise click.UsageError("--field takes NAME=TEXT.")
    flashcards.edit(
        session,
        entry_id,
        fields=fields,
        type_id=given.get("type"),
        tags=given.get("tags"),
        deck=given.get("book"),
    )
