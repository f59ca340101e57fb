import pytest

from hardway.base.errors import HardwayError
from hardway.base.reasons import with_reason


@pytest.mark.parametrize(
    "said",
    [
        '{"ok": false, "error_code": 400, "description": "No such chat"}',
        '{"base_resp": {"status_code": 1008, "status_msg": "No such chat"}, "choices": null}',
        "<html><title>No such chat</title><body>Proxy 1.2</body></html>",
    ],
)
def test_a_reason_is_found_wherever_the_service_put_it(said):
    error = with_reason(HardwayError("Refused."), said, [])
    assert str(error) == "Refused. It said: “No such chat”"
