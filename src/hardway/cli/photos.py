"""The flags that clean a photo."""

from typing import Any

import click

from hardway.cli import options
from hardway.collection.photos.edit import MAX_TILT, Box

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
