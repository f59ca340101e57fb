"""What a server can answer, and what the user is told of each."""

import asyncio
import json
import time
from dataclasses import dataclass

import pytest
from pydantic import Field

from hardway.assistant import replies
from hardway.assistant.replies import Reply
from hardway.assistant.request import Draft, Request
from hardway.assistant.settings import Model
from hardway.base.errors import HardwayError
from hardway.base.language import Translator
from tests.assistant.stub import KEY, answer, completion, error, running


class Said(Reply):
    text: str


@dataclass(frozen=True)
class Echo(Draft):
    reply: Reply


def ask(stub, material="Hello", images=(), **settings):
    model = Model(stub.url, "tiny", KEY, **settings)
    return asyncio.run(Request(model, "test", "Greet.", material, Said, Echo, images).send())


def trickle(handler):
    answer(b"", Content_Length=1000)(handler)
    for _ in range(30):
        handler.wfile.write(b" ")
        time.sleep(0.1)


FAILURES = {
    "time-out": (trickle, "did not answer within 1 s"),
    "rate limit": (error(429, "Slow down"), "limiting requests. Try again in a minute"),
    "rate limit with a wait": (error(429, "Slow down", Retry_After=20), "Try again in 20 s"),
    "no credit": (answer({"error": {"code": "insufficient_quota"}}, 429), "no credit left"),
    "cut off": (answer(completion('{"text": "Hel', "length")), "was cut off"),
    "dropped": (answer(b'{"choi', Content_Length=99), "broke before the reply was complete"),
    "prose": (answer(completion("Hello there!")), "not in the form asked for"),
    "broken JSON": (answer(completion('{"text": "Hel')), "not in the form asked for"),
    "wrong type": (answer(completion({"text": 7})), "not in the form asked for"),
    "wrong key": (answer(completion({"words": "Hi"})), "not in the form asked for"),
    "only thinking": (answer(completion('<think>{"text": "x"}')), "not in the form asked for"),
    "empty": (answer(completion(None)), "not in the form asked for"),
    "refusal": (answer(completion(None, refusal="I can't.")), "declined to answer"),
    "filtered": (answer(completion("", "content_filter")), "declined to answer"),
    "wrong API key": (error(401, f"Incorrect API key: {KEY}"), "did not accept the key"),
    "Ollama's unknown model": (error(404, "model 'tiny' not found"), "no model named tiny"),
    "unknown model": (error(404, "The model `tiny` does not exist"), "no model named tiny"),
    "long context": (error(400, "maximum context length is 8192 tokens"), "can read at once"),
    "no vision": (error(500, "image input is not supported"), "cannot see photos"),
    "wrong path": (answer(b"404 page not found", 404), "usually ends in /v1"),
    "a web page": (answer(b"<html>Welcome</html>"), "usually ends in /v1"),
    "no choices": (answer({"choices": []}), "usually ends in /v1"),
    "endless": (answer(b" " * 3_000_000), "usually ends in /v1"),
    "overloaded": (error(503, "Loading model"), "error 503.*“Loading model”"),
    "an echo": (error(500, f"Bad {KEY} or sk-Zq***mW41 here"), "“Bad … or … here”"),
    "a proxy's echo": (answer(f"<p>Bearer {KEY}".encode(), 502), "error 502. Try again later.$"),
    "plain text": (answer(f"No upstream for {KEY}".encode(), 502), "“No upstream for …”"),
    "an echo in Chinese": (error(401, f"密钥{KEY}已过期"), "“密钥…已过期”"),
    "moderation": (
        error(403, "Flagged for violence"),
        "^The model declined.*“Flagged for violence”",
    ),
    "a region": (
        error(403, "Region not supported"),
        "with error 403. It said: “Region not supported”",
    ),
    "Gemini's bad key": (
        answer([{"error": {"code": 400, "message": "API key not valid."}}], 400),
        "did not accept the key.*“API key not valid.”",
    ),
    "an error in a 200": (
        answer(
            {
                "error": {
                    "code": 502,
                    "message": "Provider failed",
                    "metadata": {"raw": '{"error": "Overloaded"}'},
                }
            }
        ),
        "error 502.*“Provider failed: Overloaded”",
    ),
    "an error in a choice": (
        answer({"choices": [{"finish_reason": "error", "error": {"message": "Went away"}}]}),
        "could not finish.*“Went away”",
    ),
    "DeepSeek out of room": (
        answer(completion("", "insufficient_system_resource")),
        "Try again. It said: “insufficient_system_resource”",
    ),
    "a reason for declining": (answer(completion(None, refusal="Not exams.")), "“Not exams.”"),
    "a long reason": (error(500, "a\x1b\n" * 50_000), "“(a ){150}…”$"),
    "all spent on thinking": (answer(completion("", "length", reasoning="Hm")), "room on thinking"),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_each_failure_names_its_cause_and_never_the_key(stub, failure):
    responder, message = FAILURES[failure]
    stub.will(responder)
    with pytest.raises(HardwayError, match=message) as raised:
        ask(stub, images=[b"jpeg"], timeout=1 if failure == "time-out" else 60)
    assert KEY[-4:] not in str(raised.value)
    assert stub.keys == [f"Bearer {KEY}"]


def test_a_server_that_has_stopped():
    with running() as stopped:
        pass
    with pytest.raises(HardwayError, match=f"{stopped.host} cannot be reached"):
        ask(stopped)


@pytest.mark.parametrize("status", [302, 307, 308])
def test_a_redirect_is_not_followed(stub, status):
    with running() as other:
        other.says({"text": "Hi"})
        stub.will(answer(b"", status, Location=f"{other.url}/chat/completions"))
        with pytest.raises(HardwayError, match="redirects elsewhere"):
            ask(stub)
        assert other.bodies == []


def test_a_model_on_this_machine_is_not_reached_through_a_proxy(stub, monkeypatch):
    with running() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        stub.says({"text": "Hi"})
        assert ask(stub) == Echo(Said(text="Hi"), model="tiny")
        assert proxy.bodies == []


def test_a_proxy_that_cannot_be_used_is_named(stub, monkeypatch):
    monkeypatch.setattr(Model, "is_local", False)
    monkeypatch.setenv("all_proxy", f"gopher://{stub.host}")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(HardwayError, match="proxy or certificate"):
        ask(stub)


def test_more_than_the_context_holds_is_not_sent(stub):
    with pytest.raises(HardwayError, match="can read at once"):
        ask(stub, "字" * 4000)
    assert stub.bodies == []


def test_a_server_without_schemas_is_asked_for_less(stub):
    unable = error(400, "This response_format type is unavailable")
    stub.will(unable, unable, answer(completion({"text": "Hi"})))
    assert ask(stub).reply.text == "Hi"
    strict, loose, none = (body.get("response_format") for body in stub.bodies)
    assert strict["json_schema"]["schema"] == {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
        "additionalProperties": False,
    }
    assert (loose, none) == ({"type": "json_object"}, None)


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"text": "Hi"}\n```',
        'Sure {really}! Here it is: {"text": "Hi", "more": 1} Anything else?',
        '<think>Perhaps {"text": "no"}</think>\n{"text": "Hi"}',
        'Perhaps {"text": "no"}</think>{"text": "Hi"}',
        [{"type": "thinking", "thinking": []}, {"type": "text", "text": '{"text": "Hi"}'}],
    ],
)
def test_the_reply_is_found_among_fences_and_thoughts(stub, content):
    stub.says(content)
    assert ask(stub).reply.text == "Hi"


def test_latex_survives_with_one_backslash_or_two():
    latex = r"\frac{a}{b} \times \sqrt{2} \neq \beta \right) \theta \underline{x} \("
    assert replies.read(f'{{"text": "{latex}"}}', Said)[0].text == latex
    meant = f'{latex}\nequal\tto\nu = "é" </think>\r\nne pas'
    assert replies.read(json.dumps({"text": meant}), Said)[0].text == meant


def test_the_advice_is_translated_and_the_reason_is_not(stub):
    stub.will(error(403, "No {access} for this project"))
    model = Model(stub.url, "tiny", "sk-proj-Zq7XvK93")
    with pytest.raises(HardwayError) as raised:
        asyncio.run(Request(model, "test", "Greet.", "Hello", Said, Echo).send())
    told = Translator("zh-Hans").error(raised.value)
    assert told == f"{stub.host} 拒绝了请求，错误 403。对方的说明：“No {{access}} for this project”"


def test_a_thinking_model_is_asked_not_to_think(stub):
    def ollama(handler):
        thinks = stub.bodies[-1].get("reasoning_effort") != "none"
        reply = completion("", "length", reasoning="Hm") if thinks else completion({"text": "Hi"})
        answer(reply)(handler)

    stub.will(ollama)
    assert ask(stub).reply.text == "Hi"


@pytest.mark.parametrize(
    "said", ["Unknown field in schema: reasoning_effort", "Thinking cannot be off", "Bad request"]
)
def test_a_server_that_refuses_that_wish_is_asked_without_it(stub, said):
    stub.will(error(400, said), answer(completion({"text": "Hi"})))
    assert ask(stub).reply.text == "Hi"
    first, second = stub.bodies
    assert first == second | {"reasoning_effort": "none"} != second


class Sayings(Reply):
    items: list[Said] = Field(min_length=1, max_length=2)


@pytest.mark.parametrize(
    ("content", "ending"),
    [
        ('{"items": [{"text": "a"}, {"text": 7}, {"text": "b"}]}', "stop"),
        ('{"items": [null, {"text": "a"}, {"text": "b"}]}', "stop"),
        ('{"items": [{"text": "a"}, {"text": "b"}, {"text": "one too many"}]}', "stop"),
        ('{"items": [{"text": "a"}, {"text": "a "bare" quote"}, {"text": "b"}]}', "stop"),
        ('[{"text": "a"}, {"words": "c"}, {"text": "b"}]', "stop"),
        ('{"items": [{"text": "a"}, {"text": "b"}, {"text": "cut o', "length"),
    ],
)
def test_one_bad_item_is_counted_and_the_others_are_kept(stub, content, ending):
    stub.will(answer(completion(content, ending)))
    request = Request(Model(stub.url, "tiny"), "test", "", "", Sayings, Echo)
    draft = asyncio.run(request.send())
    assert ([each.text for each in draft.reply.items], draft.dropped) == (["a", "b"], 1)
