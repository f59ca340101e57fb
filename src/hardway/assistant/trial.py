"""Testing the connection, with a request of the same kind as every other."""

from dataclasses import dataclass
from io import BytesIO

from hardway.accounts import Session, access
from hardway.assistant import settings
from hardway.assistant.replies import Reply
from hardway.assistant.request import Draft, Request


class _Ready(Reply):
    ready: bool


@dataclass(frozen=True)
class Trial(Draft):
    host: str
    vision: bool


def request(session: Session) -> Request[_Ready, Trial]:
    """A model that is said to see is sent a blank picture as well."""
    access.require_operator(session)
    model = settings.required()
    return Request(
        model,
        "test",
        "This is a test of the connection. Say that you are ready.",
        "Are you ready?",
        _Ready,
        lambda _: Trial(model.host, model.vision),
        images=[_blank()] if model.vision else [],
    )


def _blank() -> bytes:
    from PIL import Image

    output = BytesIO()
    Image.new("RGB", (64, 64), "white").save(output, "JPEG")
    return output.getvalue()
