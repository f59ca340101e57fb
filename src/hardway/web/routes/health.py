"""Whether this server can do its work, for proxies and monitors. It needs no login."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from hardway.base.errors import StorageError
from hardway.web.failures import RETRY_SOON

pages = APIRouter()


@pages.api_route("/healthz", methods=["GET", "HEAD"])
def health(request: Request) -> Response:
    """Asks the database each time. Anyone may read the reply, so the cause goes to the log."""
    store = request.app.state.store
    try:
        store.require_usable()
    except StorageError as error:
        request.state.failure = error
        return JSONResponse({"status": "unavailable", "database": store.dialect}, 503, RETRY_SOON)
    return JSONResponse({"status": "ok", "database": store.dialect})
