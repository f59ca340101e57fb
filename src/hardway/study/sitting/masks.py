"""An occlusion card's masks painted into its picture, since a mistake holds only Markdown."""

import re
from io import BytesIO

from PIL import Image, ImageDraw

from hardway import markup
from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.collection import media
from hardway.collection.photos import files
from hardway.markup.tags import TAG, attributes_of

_LONGEST_SIDE = 1600  # pixels
_OCCLUSION = re.compile(r'<span class="m-occlusion">.*?</span>', re.DOTALL)
_FILLS = {"m-mask": "#f3e3b5", "m-mask-asked": "#e2604f", "m-mask-lifted": None}  # as in markup.css


def painted(session: Session, face: str) -> str:
    """The face with a newly stored picture in place of the masked one."""

    def stored(occlusion: re.Match[str]) -> str:
        try:
            data = media.read(session, markup.media_names(occlusion[0])[0])
            picture = files.decoded(data, _LONGEST_SIDE).convert("RGB")
        except HardwayError:
            return occlusion[0]  # it is lost, or an SVG
        _paint(picture, occlusion[0])
        picture.save(file := BytesIO(), "PNG")
        return f'<img src="/media/{media.add(session, file.getvalue())}">'

    return _OCCLUSION.sub(stored, face)


def _paint(picture: Image.Image, svg: str) -> None:
    """The shapes are those of `markup.occlusion`, in fractions of the picture's size."""
    width, height = picture.size
    degrees, origin = 0.0, (0.0, 0.0)
    for tag in TAG.finditer(svg):
        given = attributes_of(tag)
        if tag["name"] == "g":
            numbers = re.findall(r"-?[\d.]+", " ".join(given.values())) or [0, 0, 0]
            degrees, across, down = map(float, numbers[:3])
            origin = (across * width / 100, down * height / 100)
        elif (look := given.pop("class", "")) in _FILLS:
            layer = Image.new("RGBA", picture.size)
            points = [(x * width, y * height) for x, y in _corners(tag["name"], given)]
            draw = ImageDraw.Draw(layer)
            shape = {"rect": draw.rectangle, "ellipse": draw.ellipse, "polygon": draw.polygon}
            outline = "#3b342a" if _FILLS[look] else "#c53a28"
            shape[tag["name"]](points, fill=_FILLS[look], outline=outline, width=2)
            layer = layer.rotate(-degrees, center=origin)
            picture.paste(layer, mask=layer)


def _corners(shape: str, given: dict[str, str]) -> list[tuple[float, float]]:
    if shape == "polygon":
        pairs = (point.split(",") for point in given["points"].split())
        points = [(float(x), float(y)) for x, y in pairs]
        return [*points, points[0]]
    x, y, across, down = map(float, given.values())
    across, down = abs(across), abs(down)
    start = (x, y) if shape == "rect" else (x - across, y - down)
    return [start, (x + across, y + down)]
