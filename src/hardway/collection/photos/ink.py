"""Telling paper, print and red ink apart.

A photo is the paper, as it was lit, times what the ink lets through. Dividing by the paper
therefore removes shadows and colour casts, and every judgement is made on that flattened page.
"""

from collections.abc import Callable
from functools import reduce

from PIL import Image, ImageChops, ImageFilter, ImageMath

_PAPER_SIDE = 360  # pixels of the paper's longer side; light changes slowly
_PAPER_REACH = 6  # of those pixels: a mark up to twice as thick is not taken for paper

# In levels of 255 on the flattened page.
_FAINTEST_MARK = 16  # below this lies the colour noise of a JPEG
_WHITE_FROM = 225  # the grain of the paper, and what shows through from its back

# In the red channel, as a share of the nearby red ink's own brightness.
_PRINT_BELOW = 0.62
_INK_ABOVE = 0.82


def paper_of(page: Image.Image) -> Image.Image:
    """A small picture of the page as it would look blank, in the same light."""
    scale = min(1, _PAPER_SIDE / max(page.size))
    size = max(1, round(page.width * scale)), max(1, round(page.height * scale))
    seen, *colour = page.resize(size, Image.Resampling.BOX).convert("YCbCr").split()
    light = seen
    # Spreading the light and drawing it back closes over marks, but leaves a shadow's edge.
    for step in (ImageFilter.MaxFilter(3), ImageFilter.MinFilter(3)):
        for _ in range(_PAPER_REACH):
            light = light.filter(step)
    # JPEG smears an ink's colour beyond the ink, so the paper's is taken from well clear of it.
    dimming = ImageChops.subtract(light, seen)
    blank = ImageChops.invert(
        dimming.filter(ImageFilter.MaxFilter(3)).point(_ramp(0, _FAINTEST_MARK))
    )
    tint = [_mean_nearby(channel, blank, 2 * _PAPER_REACH) for channel in colour]
    # The brightest pixels are grain and a camera's sharpening, a little above the paper itself.
    excess = _mean_nearby(dimming, blank, _PAPER_REACH).point(lambda v: min(v, _FAINTEST_MARK // 2))
    light = ImageChops.subtract(light, excess)
    return Image.merge("YCbCr", [light.filter(ImageFilter.BoxBlur(1)), *tint]).convert("RGB")


def whitened(page: Image.Image, paper: Image.Image) -> Image.Image:
    """Black print on white, with colour only where the page has a real one."""
    flat = _flattened(page, paper)
    grey = flat.convert("L").convert("RGB")
    off_grey = ImageChops.difference(flat, grey).filter(ImageFilter.BoxBlur(2)).split()
    coloured = reduce(ImageChops.lighter, off_grey).point(_ramp(_FAINTEST_MARK, 2 * _FAINTEST_MARK))
    return Image.composite(flat, grey, coloured).point(_ramp(20, _WHITE_FROM))


def without_red(page: Image.Image, paper: Image.Image, fringe: float) -> Image.Image:
    """`fringe` is how many pixels a stroke's colour and ringing reach beyond it."""
    red, green, blue = _flattened(page, paper).split()
    redness = _redness(red, green, blue)
    marked = redness.filter(ImageFilter.BoxBlur(1)).point(lambda v: 255 * (v > _FAINTEST_MARK))
    reach = marked.filter(ImageFilter.BoxBlur(fringe)).point(_ramp(0, 24))
    # Red ink lets red light through and print does not, so that channel shows what lies under
    # the ink. A dark pen dims it too, so it is measured against the pen itself.
    pen, full_redness = (_mean_nearby(each, redness, 8 * fringe) for each in (red, redness))
    # Beside a stroke the measure is the paper again, or fine print there would pass for ink.
    inked = _divided(redness.filter(ImageFilter.BoxBlur(1)), full_redness).point(_ramp(0, 110))
    share = _divided(red, Image.composite(pen, Image.new("L", red.size, 255), inked))
    is_ink = share.point(_ramp(255 * _PRINT_BELOW, 255 * _INK_ABOVE))
    under = ImageChops.screen(red, is_ink)
    return Image.composite(ImageChops.multiply(paper, under.convert("RGB")), page, reach)


def _redness(red: Image.Image, green: Image.Image, blue: Image.Image) -> Image.Image:
    """High from pink to maroon; nothing for orange, violet, blue and every grey."""
    over_green = ImageChops.subtract(red, green)
    not_violet = ImageChops.subtract(red, blue, scale=0.5)
    not_orange = ImageChops.subtract(over_green, ImageChops.subtract(green, blue, scale=0.7))
    return ImageChops.darker(not_violet, not_orange)


def _mean_nearby(channel: Image.Image, weights: Image.Image, radius: float) -> Image.Image:
    """A local average in which the heaviest pixels, such as a stroke's middle, count far the most."""
    cubed = ImageMath.lambda_eval(lambda a: a["w"] ** 3 + 1e-3, w=weights.convert("F"))
    weighed = ImageMath.lambda_eval(lambda a: a["w"] * a["c"], w=cubed, c=channel.convert("F"))
    coarse = max(1, round(channel.width / radius)), max(1, round(channel.height / radius))
    smooth = Image.Resampling.BILINEAR
    total, weight = (
        each.resize(coarse, smooth).resize(each.size, smooth) for each in (weighed, cubed)
    )
    return _divided(total, weight, scale=1)


def _flattened(page: Image.Image, paper: Image.Image) -> Image.Image:
    return Image.merge("RGB", list(map(_divided, page.split(), paper.split())))


def _divided(top: Image.Image, bottom: Image.Image, scale: int = 255) -> Image.Image:
    quotient: Image.Image = ImageMath.lambda_eval(
        lambda a: a["top"] * scale / (a["bottom"] + 1e-6) + 0.5,
        top=top.convert("F"),
        bottom=bottom.convert("F"),
    )
    return quotient.convert("L")


def _ramp(low: float, high: float) -> Callable[[int], int]:
    """Levels up to `low` become 0, and those from `high` become 255."""
    return lambda level: round(255 * min(1, max(0, (level - low) / (high - low))))
