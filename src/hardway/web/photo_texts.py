"""Making a saved mistake's photos searchable, once the reply has gone."""

from contextlib import suppress

from fastapi import BackgroundTasks, Depends, Request
from starlette.concurrency import run_in_threadpool

from hardway.accounts import Session
from hardway.base.errors import StorageError
from hardway.collection.photos import album, recognition


async def _plan(request: Request, later: BackgroundTasks) -> None:
    later.add_task(_read_in_turn, request)


async def _read_in_turn(request: Request) -> None:
    """It runs only after a success, so the body is a mistake's, and its photos exist."""
    if (photos := (await request.json()).get("photos")) and recognition.is_installed():
        async with request.app.state.lanes.photo_readers:
            await run_in_threadpool(_read, request, photos)


def _read(request: Request, photos: list[str]) -> None:
    with suppress(StorageError), request.app.state.store.connect() as db:
        album.make_searchable(Session(db, request.state.holder.user), photos)


READS_PHOTOS_LATER = Depends(_plan)  # among a route's `dependencies`
