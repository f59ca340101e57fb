"""Steps that these tests share."""

import asyncio
from io import BytesIO

from PIL import Image

from hardway.collection import media


def send(request):
    return asyncio.run(request.send())


def photo(session):
    output = BytesIO()
    Image.new("RGBA", (3200, 100)).save(output, "PNG")
    return media.add(session, output.getvalue())
