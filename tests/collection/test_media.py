from io import BytesIO

import pytest
from PIL import ExifTags, Image

from hardway.base.errors import HardwayError
from hardway.collection import media
from tests.support.samples import picture


def test_equal_files_are_stored_once(session):
    assert media.add_upload(session, picture()) == media.add_upload(session, picture())
    assert media.count(session) == 1


def test_a_photo_is_turned_upright_and_loses_its_location(session):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    name = media.add_upload(session, picture("JPEG", (200, 100), exif=exif))
    stored = Image.open(BytesIO(media.read(session, name)))
    assert (stored.size, dict(stored.getexif())) == ((100, 200), {})


def test_what_is_no_usable_image_gets_a_sentence(session, monkeypatch):
    with pytest.raises(HardwayError, match="not an image or a sound"):
        media.add_upload(session, b"<html><script>alert(1)</script>")
    with pytest.raises(HardwayError, match="damaged or cut short"):
        media.add_upload(session, picture()[:60])
    monkeypatch.setattr("hardway.collection.photos.files.MAX_IMAGE_PIXELS", 100)
    with pytest.raises(HardwayError, match="megapixels at most"):
        media.add_upload(session, picture())
    assert media.count(session) == 0
