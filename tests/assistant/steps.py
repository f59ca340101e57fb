"""Steps that these tests share."""

import asyncio
from io import BytesIO

from PIL import Image

from hardway.collection import media
from tests.support.samples import as_json


def send(request):
    return as_json(asyncio.run(request.send()))


def photo(session):
    output = BytesIO()
    Image.new("RGBA", (3200, 100)).save(output, "PNG")
    return media.add(session, output.getvalue())
