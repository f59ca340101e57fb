"""The flags that clean a photo."""

from pathlib import Path
from typing import Any

import click

from hardway.accounts import Session
from hardway.cli import options
from hardway.collection.photos import album
from hardway.collection.photos.edit import MAX_TILT, Box, Edit

_STEPS = ("turn", "tilt", "crop", "drop_red", "whiten")


def _box(_context: click.Context, _option: click.Parameter, written: str | None) -> Box | None:
    if written is None:
        return None
    try:
        left, top, right, bottom = (float(part.strip(" %")) / 100 for part in written.split(","))
    except ValueError:
        raise click.BadParameter("give four percentages, such as 0,10,100,45.") from None
    return left, top, right, bottom


edit_options = options.together(
    click.option(
        "--rotate",
        "turn",
        type=click.Choice([0, 90, 180, 270]),
        help="Turn the photo clockwise, in degrees.",
    ),
    click.option(
        "--straighten",
        "tilt",
        type=click.FloatRange(-MAX_TILT, MAX_TILT),
        metavar="DEGREES",
        help="Turn it a little further; negative is anticlockwise.",
    ),
    click.option(
        "--crop",
        callback=_box,
        metavar="LEFT,TOP,RIGHT,BOTTOM",
        help="The part to keep, in percent of the turned photo.",
    ),
    click.option("--drop-red/--keep-red", default=None, help="Remove red ink."),
    click.option("--whiten/--no-whiten", default=None, help="Make the paper white, for printing."),
)


def pop_steps(flags: dict[str, Any]) -> dict[str, Any]:
    """Take out what `edit_options` gathered, and return the steps that were given."""
    return {step: value for step in _STEPS if (value := flags.pop(step)) is not None}


def cleaned(session: Session, paths: tuple[Path, ...], steps: dict[str, Any]) -> dict[str, Any]:
    """A mistake's values for these files, each cleaned by the same steps."""
    if not paths:
        raise click.UsageError("Give the photo to rotate, crop or clean with --photo.")
    originals = [options.store_media(session, path, undoable=False) for path in paths]
    edits = [Edit.of(steps | {"original": original}) for original in originals]
    made = {album.develop(session, edit): edit.as_json() for edit in edits}
    return {"photos": list(made), "photo_edits": made}
