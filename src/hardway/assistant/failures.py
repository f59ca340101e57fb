"""A server's refusal, as a sentence that says what to do, and then in the server's own words.

Servers agree on little beyond the status, so the cause is read from those words.
"""

import re
from dataclasses import dataclass

from hardway.assistant.settings import Model
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase
from hardway.base.reasons import with_reason

DECLINED = Phrase("The model declined to answer. Reword the text, or choose another model.")
TOO_LONG = Phrase(
    "That is more than the model can read at once. Shorten it, or raise the context on its server and in Settings."
)
NOT_AN_ENDPOINT = Phrase(
    "{host} did not answer as an OpenAI-compatible server does. Check the address in Settings; it usually ends in /v1."
)
UNFINISHED = Phrase("{host} could not finish the reply. Try again.")
_REJECTED = Phrase("{host} refused the request with error {status}.")

_TOO_LONG = r"context.{0,20}(length|size|window)|(?<!took )too (long|many tokens)"
_BAD_KEY = r"api.?key.{0,20}(invalid|not valid|expired)|(invalid|incorrect|valid).api.?key"
_NO_VISION = r"image|vision|multi-?modal|mmproj"
_NO_MODEL = (
    r"model.{0,220}(not[ _](be )?found|not exist)|(unknown|invalid|no such|not a valid) model"
)
_NO_FORMAT = r"response.?format|schema|grammar|json.(object|mode)|structured"
_FILTERED = r"content.(filter|policy|management)|moderation|flagged"
_ABOUT_THE_REQUEST = (400, 422, 500, 501)


@dataclass(frozen=True)
class Failure:
    status: int  # 200 for an error inside a reply that names no status of its own
    said: str
    retry_after: str = ""
    sent_images: bool = False

    @property
    def is_about_format(self) -> bool:
        """Whether the same request may succeed when it asks less of the reply's form."""
        return self.status in _ABOUT_THE_REQUEST and self._says(_NO_FORMAT)

    @property
    def is_about_thinking(self) -> bool:
        return self.status in _ABOUT_THE_REQUEST and self._says("reasoning|think")

    @property
    def is_unexplained(self) -> bool:
        """A bad request of no known kind, as when a server will not name the field that it lacks."""
        return self.status in (400, 422) and self._advice() is _REJECTED

    def error(self, model: Model) -> HardwayError:
        values = {"host": model.host, "name": model.name, "status": self.status}
        advice = HardwayError(self._advice(), seconds=self.retry_after, **values)
        return with_reason(advice, self.said, [model.key])

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.said[:10_000], re.IGNORECASE))

    def _advice(self) -> Phrase:
        status, says = self.status, self._says
        causes = {
            Phrase(
                "{host} redirects elsewhere, and Hardway does not follow. Give the final address in Settings."
            ): 300 <= status < 400,
            DECLINED: says(_FILTERED),
            Phrase("{host} did not accept the key. Check it in Settings."): (
                status == 401 or says(_BAD_KEY)
            ),
            Phrase("The account at {host} has no credit left."): (
                status == 402 or says("insufficient_quota")
            ),
            Phrase("{host} is limiting requests. Try again in {seconds} s."): (
                status == 429 and re.fullmatch(r"[0-9]{1,6}", self.retry_after)
            ),
            Phrase("{host} is limiting requests. Try again in a minute."): status == 429,
            TOO_LONG: status == 413 or says(_TOO_LONG),
            Phrase("{host} has no model named {name}. Check the name in Settings."): says(
                _NO_MODEL
            ),
            Phrase("{name} cannot see photos. Say so in Settings, or choose a model that can."): (
                self.sent_images and says(_NO_VISION)
            ),
            NOT_AN_ENDPOINT: status in (404, 405) and not says("provider|endpoints"),
            _REJECTED: 400 <= status < 500 and status != 408,
            Phrase("{host} answered with error {status}. Try again later."): status >= 400,
        }
        return next((advice for advice, applies in causes.items() if applies), UNFINISHED)
