"""Every failure as one sentence: a page for people, `{"error": {code, message}}` for programs."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException

from hardway.base.errors import (
    ConflictError,
    ForbiddenError,
    HardwayError,
    LoginError,
    NotFoundError,
    StorageError,
    ThrottledError,
    UnreachableError,
)
from hardway.base.language import Translator
from hardway.storage.replies import KeyReusedError
from hardway.web.bodies import UnreadableError
from hardway.web.context import browser_language
from hardway.web.renderer import templates

RETRY_SOON = {"Retry-After": "2"}  # seconds

_STATUS = {
    LoginError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    KeyReusedError: 422,
    ThrottledError: 429,
    StorageError: 503,
}
_CODES = {
    401: "login_needed",
    403: "forbidden",
    404: "not_found",
    405: "wrong_method",
    409: "conflict",
    413: "too_large",
    429: "too_many_tries",
    500: "internal",
    503: "unavailable",
}


def handle_in(app: FastAPI) -> None:
    @app.exception_handler(HardwayError)
    def refused(request: Request, error: HardwayError) -> Response:
        return refusal(request, error)

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
        message = _words(request).gettext(
            "The value of {name} cannot be used: {cause}.", name=name, cause=first["msg"]
        )
        return _failure(request, 422, message)

    @app.exception_handler(UnreadableError)
    def unreadable(request: Request, error: UnreadableError) -> Response:
        return _failure(request, error.status_code, _words(request).error(error.cause))

    @app.exception_handler(HTTPException)
    def unrouted(request: Request, error: HTTPException) -> Response:
        missing = _words(request).gettext("There is nothing at this address.")
        wrong = _words(request).gettext(
            "This address does not take {method}.", method=request.method
        )
        message = {404: missing, 405: wrong}.get(error.status_code, error.detail)
        response = _failure(request, error.status_code, message)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    def broken(request: Request, error: Exception) -> Response:
        """A bug. The server still logs its traceback."""
        message = _words(request).gettext("Something went wrong in Hardway. Try again.")
        return _failure(request, 500, message)


def refusal(request: Request, error: HardwayError) -> Response:
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400)
    if status == 503:
        request.state.failure = error  # for the log
    if isinstance(error, UnreachableError) and request.app.state.reach.team:
        error = StorageError("The database cannot be reached; try again in a moment.")
    response = _failure(request, status, _words(request).error(error))
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status == 503:
        response.headers.update(RETRY_SOON)
    return response


def wants_a_page(request: Request) -> bool:
    """A browser that follows a download link asks the API for HTML. No script or program does."""
    is_api = request.scope["path"].startswith("/api/")  # `url` trusts the Host header
    is_link = request.method == "GET" and request.headers.get("accept", "").startswith("text/html")
    return is_link or not is_api


def _words(request: Request) -> Translator:
    session = getattr(request.state, "session", None)
    return session.words if session else Translator(browser_language(request))


def _failure(request: Request, status: int, message: str) -> Response:
    message = message.encode(errors="replace").decode()  # it may quote broken input
    if not wants_a_page(request):
        error = {"code": _CODES.get(status, "invalid"), "message": message}
        return JSONResponse({"error": error}, status)
    page = templates(_words(request).language).get_template("failure.html")
    return HTMLResponse(page.render(message=message), status)
