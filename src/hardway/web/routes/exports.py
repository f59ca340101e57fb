"""Downloads. Each is written whole to a temporary file first, so a failure is an error page."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Annotated

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from hardway.base.limits import MEGABYTE
from hardway.collection.books import SEPARATOR, Kind, Library
from hardway.collection.search import Selection
from hardway.exchange import exports
from hardway.exchange.exports import Export
from hardway.web.api import Ids, api_router
from hardway.web.context import CurrentSession
from hardway.web.renderer import attachment

api = api_router("export")


@api.get("/export")
def download(
    session: CurrentSession,
    extension: Annotated[str, Query(alias="format", pattern="^[a-z]+$")] = "csv",
    book: Ids = (),
    kind: Kind | None = None,
) -> Response:
    """The chosen books, or all. Markdown with images or sounds comes as a zip.

    The header `Hardway-Left-Out` counts what the format cannot hold, as in `progress=12, media=3`.
    """
    title = Library(session)[book[0]].path if len(book) == 1 else f"hardway-{session.today}"
    name = f"{exports.file_stem(title.replace(SEPARATOR, ' - '))}.{extension}"
    export = Export(session, Selection(kind=kind, book_ids=book), name)
    target = exports.target_of(name)
    content_type = target.content_type
    with ExitStack() as files:
        file = files.enter_context(TemporaryFile())
        exports.write(export, file)
        left_out = [f"{each.part}={each.count}" for each in export.left_out]
        if export.media and not target.downloads_media:
            left_out.append(f"media={len(export.media)}")
        elif export.media:
            page, file = file, files.enter_context(TemporaryFile())
            exports.zip_with_media(export, page, file)
            name, content_type = f"{export.title}.zip", "application/zip"
        headers = attachment(name) | {"Content-Length": str(file.seek(0, 2))}
        if left_out:
            headers["Hardway-Left-Out"] = ", ".join(left_out)
        return StreamingResponse(_blocks(file, files.pop_all()), 200, headers, content_type)


def _blocks(file: IO[bytes], files: ExitStack) -> Iterator[bytes]:
    with files:
        file.seek(0)
        while block := file.read(MEGABYTE):
            yield block
