from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click

from hardway.accounts import Session, local_session
from hardway.cli import options, standard_input
from hardway.cli.output import counted, json_option, print_json, print_outcome, print_table, say
from hardway.collection import note_types, search
from hardway.collection.books import Kind
from hardway.collection.note_types import BACK, FRONT, SOURCE
from hardway.collection.search import Selection
from hardway.study import bulk
from hardway.study.flashcards import capture, card_filters, pasted_notes, starters
from hardway.study.flashcards.card_filters import Status
from hardway.study.flashcards.notes import Separator

_deck_option = click.option("--book", "--deck", required=True, help="Its deck; made if missing.")
_tags_option = click.option("--tags", multiple=True, help="Separated by commas.")


@click.group("card")
def command() -> None:
    """Add flashcards, and change many at once."""


@command.command()
@_deck_option
@click.option("--front", default="", help="The question, or a text with {{c1::deletions}}.")
@click.option("--back", default="", help="The answer.")
@_tags_option
@click.option(
    "--type",
    "type_id",
    type=click.Choice(list(note_types.BUILT_IN)),
    help="Default: cloze if the front has a deletion, else basic.",
)
@click.option("--source", default="", help="Where it came from.")
@click.option("--media", multiple=True, type=Path, help="An image or sound for the front.")
@click.option("--back-media", multiple=True, type=Path, help="An image or sound for the back.")
@json_option
def add(
    book: str,
    front: str,
    back: str,
    tags: tuple[str, ...],
    type_id: str | None,
    source: str,
    media: tuple[Path, ...],
    back_media: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Add a flashcard."""
    fields, files = {FRONT: front, BACK: back, SOURCE: source}, {FRONT: media, BACK: back_media}
    with local_session() as session:
        added = capture.create(session, book, fields, type_id, tags, files)
    cards = counted(len(added.cards), "card")
    print_outcome(added, f"Added entry {added.id} to {added.book}, with {cards}.", as_json)


@command.command()
@click.argument("file", type=click.File("rb"), default="-")
@_deck_option
@_tags_option
@click.option("--reversed", "both_ways", is_flag=True, help="Ask each card both ways.")
@click.option("--separator", type=click.Choice(Separator, False), help="Split on this alone.")
@click.option("--dry-run", is_flag=True, help="Show the cards, and add none.")
@standard_input.encoding_option
@json_option
def paste(
    file: BinaryIO, book: str, encoding: str | None, dry_run: bool, as_json: bool, **choices: Any
) -> None:
    """Make a card of each line of notes, from standard input or FILE.

    A line splits once, on an em dash, --, a colon, = or a tab.
    """
    notes = standard_input.read_text(file, encoding)
    with local_session() as session:
        pasted = (pasted_notes.preview if dry_run else pasted_notes.add)(
            session, book, notes, **choices
        )
    if as_json:
        print_json(pasted)
        return
    if dry_run and pasted.cards:
        print_table(["Front", "Back"], ((card.front, card.back) for card in pasted.cards))
    added = counted(pasted.added, "flashcard")
    say(f"{'Would add' if dry_run else 'Added'} {added} to {book}.", bold=True)
    if pasted.unchanged:
        say(f"{counted(pasted.unchanged, 'line')} repeated a card, and added nothing.")
    for line in pasted.skipped:
        say(f"Left out line {line.row}, “{line.text}”. {line.reason}", fg="yellow")


@command.command()
@click.argument("name", required=False)
@json_option
def starter(name: str | None, as_json: bool) -> None:
    """Add a starter deck, or list them."""
    if name is None:
        offered = starters.listed()
        if as_json:
            print_json(offered)
        else:
            print_table(
                ["Name", "Deck", "Cards"], ((each.key, each.name, each.cards) for each in offered)
            )
        return
    with local_session() as session:
        deck = starters.add(session, name)
    print_outcome(deck, f"Added the deck {deck.name}, with {counted(deck.added, 'card')}.", as_json)


_choosing = options.together(
    click.argument("names", metavar="[ID]...", nargs=-1),
    click.option("--book", "--deck", help="Every flashcard in this deck."),
    click.option("--tag", multiple=True, help="Every one with this tag."),
    click.option("--words", default="", help="Every one with these words."),
    click.option("--status", type=click.Choice(Status, False), help="Every one with such a card."),
    json_option,
)


@command.command()
@_choosing
def suspend(**choice: Any) -> None:
    """Keep flashcards out of the queue."""
    _change("Suspended", bulk.suspend, **choice)


@command.command()
@_choosing
def resume(**choice: Any) -> None:
    """Bring suspended flashcards back."""
    _change("Resumed", bulk.resume, **choice)


@command.command()
@_choosing
def reset(**choice: Any) -> None:
    """Make flashcards new again. Their history stays."""
    _change("Reset", bulk.reset, **choice)


@command.command()
@_choosing
@click.option("--to", required=True, help="The deck; made if missing.")
def move(to: str, **choice: Any) -> None:
    """Move flashcards to another deck."""
    _change("Moved", partial(bulk.move_to_deck, deck=to), **choice)


@command.command()
@_choosing
@click.option("--add", "added", multiple=True, help="Tags, separated by commas.")
@click.option("--remove", "removed", multiple=True, help="Tags, separated by commas.")
def tag(added: tuple[str, ...], removed: tuple[str, ...], **choice: Any) -> None:
    """Add and remove tags."""
    if not (added or removed):
        raise click.UsageError("Give --add or --remove.")
    _change("Retagged", partial(bulk.retag, add=added, remove=removed), **choice)


def _change(
    done: str,
    action: Callable[[Session, Selection], int],
    names: tuple[str, ...],
    book: str | None,
    tag: tuple[str, ...],
    words: str,
    status: Status | None,
    as_json: bool,
) -> None:
    if not (names or book or tag or words.strip() or status):
        raise click.UsageError(
            "Name entries by id, or choose with --book, --tag, --words or --status."
        )
    with local_session() as session:
        selection = Selection(words, Kind.CARD, options.book_ids(session, book, Kind.CARD), tag)
        if names:
            selection = search.existing(session, selection.named(names))
        changed = action(session, card_filters.narrowed(session, selection, status))
    if as_json:
        print_json({"changed": changed})
    elif changed:
        say(f"{done} {counted(changed, 'flashcard')}; `hardway undo` reverses it.")
    else:
        say("No flashcard needed that change.")
