"""Stored pictures in the form that a model takes them."""

from collections.abc import Iterable, Iterator
from io import BytesIO

from hardway.accounts import Session
from hardway.base.errors import HardwayError
from hardway.collection import media

MOST = 6  # in one message
_LONGEST_SIDE = 1568  # pixels; models scale larger pictures down, or refuse them


def for_a_model(session: Session, names: Iterable[str]) -> Iterator[bytes]:
    """Upright JPEGs with no metadata. Sounds, SVG, and lost or damaged files are left out."""
    from hardway.collection.photos import files

    for name in dict.fromkeys(names):
        try:
            picture = files.decoded(media.read(session, name), _LONGEST_SIDE)
        except HardwayError:
            continue
        jpeg = BytesIO()
        picture.save(jpeg, "JPEG", quality=88)
        yield jpeg.getvalue()
