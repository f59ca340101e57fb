"""What goes over the wire, by mail and by webhook."""

import json
import socket
from email.header import decode_header

import pytest

from hardway.app.reminders import webhook
from hardway.base import mail
from hardway.base.errors import HardwayError
from hardway.base.mail import RefusedError, SendingError


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_goes_encrypted_after_a_login(open_inbox, monkeypatch, security):
    inbox = open_inbox(security)
    mail.send("ada@例子.org", "错题 due", "第一行\n.\nlast")
    assert (inbox.recipients, inbox.subjects) == (["ada@xn--fsqu00a.org"], ["错题 due"])
    assert inbox.last_text == "第一行\n.\nlast\n"
    assert inbox.messages[0]["From"] == "Hardway <hardway@example.org>"

    monkeypatch.setenv("HARDWAY_SMTP_PASSWORD", "battery-staple")
    with pytest.raises(SendingError, match="refused the login") as refusal:
        mail.send("ada@example.org", "Again", "")
    assert "battery" not in str(refusal.value)


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("fault", [{"trusted": False}, {"certified_as": "mail.example.org"}])
def test_a_bad_certificate_gets_nothing(open_inbox, security, fault):
    inbox = open_inbox(security, **fault)
    with pytest.raises(SendingError, match="certificate is not trusted"):
        mail.send("ada@example.org", "Hello", "")
    assert inbox.messages == []


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SECURITY", "", "does not offer the encryption"),
        ("SECURITY", "ssl3", "must be starttls, tls or none"),
        ("USER", "postmaster", "never sent unencrypted"),
        ("PORT", "70000", "from 1 to 65535"),
        ("FROM", "", "HARDWAY_SMTP_FROM"),
        ("HOST", "", "not set up"),
    ],
)
def test_wrong_mail_settings_are_named(inbox, monkeypatch, name, value, cause):
    monkeypatch.setenv(f"HARDWAY_SMTP_{name}", value)
    with pytest.raises(SendingError, match=cause):
        mail.send("ada@example.org", "Hello", "")
    assert inbox.messages == []


def test_a_silent_server_is_not_waited_for(inbox, monkeypatch):
    monkeypatch.setattr(mail, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        monkeypatch.setenv("HARDWAY_SMTP_PORT", str(port))
        monkeypatch.setenv("HARDWAY_WEBHOOK_URL", f"http://127.0.0.1:{port}/s3cret")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(SendingError, match="mail server cannot be reached"):
            mail.send("ada@example.org", "Hello", "")
        with pytest.raises(SendingError, match="webhook cannot be reached: ReadTimeout"):
            webhook.post("Hello", "")


def test_a_subject_stays_one_line_of_text(inbox):
    mail.send("ada@example.org", "a\r\nBcc: bo@example.org\u2028=?utf-8?q?b=0Ac?=", "")
    assert inbox.subjects == ["a Bcc: bo@example.org = ?utf-8?q?b=0Ac?="]
    assert (inbox.recipients, inbox.messages[0]["Bcc"]) == (["ada@example.org"], None)


@pytest.mark.parametrize(
    "typed",
    [
        "ada",
        "@b.org",
        "a@",
        "a@b.org, c@d.org",
        "a@b.org\nBcc: c",
        "A <a@b.org>",
        "=?x?q?a?=@b.org",
    ],
)
def test_an_address_is_one_plain_address(typed):
    with pytest.raises(HardwayError, match="not an email address"):
        mail.checked_address(typed)


def test_slack_gets_no_mention_link_or_formatting(hook):
    webhook.post("<!channel>", "Q&A <https://example.org|*here*>")
    [(_, headers, body)] = hook.posts
    message = json.loads(body)
    assert headers["Content-Type"] == "application/json"
    assert message["text"] == "&lt;!channel&gt;\n\nQ&amp;A &lt;https://example.org|*here*&gt;"
    assert message["mrkdwn"] is False


def test_ntfy_gets_an_encoded_title_and_a_message_within_its_limit(hook, monkeypatch):
    monkeypatch.setenv("HARDWAY_WEBHOOK_FORMAT", "ntfy")
    monkeypatch.setenv("HARDWAY_WEBHOOK_TOKEN", "tk_abc")
    monkeypatch.setenv("HARDWAY_URL", "https://study.example.org/")
    webhook.post("小明\r\nEmail: bo@example.org", "错" * 2000)
    [(_, headers, body)] = hook.posts
    assert decode_header(headers["Title"]) == [("小明 Email: bo@example.org".encode(), "utf-8")]
    assert (headers["Email"], headers["Authorization"]) == (None, "Bearer tk_abc")
    assert headers["Click"] == "https://study.example.org/"
    assert len(body) < 4096
    assert body.decode().endswith("错…")


@pytest.mark.parametrize(
    ("status", "for_good"), [(302, True), (307, True), (404, True), (429, False), (503, False)]
)
def test_a_webhook_is_not_followed_and_its_address_is_not_repeated(hook, status, for_good):
    hook.statuses.append(status)
    with pytest.raises(SendingError) as failure:
        webhook.post("Hello", "")
    assert isinstance(failure.value, RefusedError) == for_good
    assert [path for path, _, _ in hook.posts] == ["/s3cret"]
    assert "s3cret" not in str(failure.value)


def test_wrong_webhook_settings_are_named(hook, monkeypatch, tmp_path):
    here = f"127.0.0.1:{hook.server_port}"
    for name, value in [
        ("URL", (tmp_path / "s3cret").as_uri()),
        ("URL", f"http://ada:s3cret@{here}/"),
        ("URL", f"http://{here}/a s3cret"),
        ("TOKEN", "s3cret\nb"),
        ("FORMAT", "teams"),
    ]:
        with monkeypatch.context() as changed:
            changed.setenv(f"HARDWAY_WEBHOOK_{name}", value)
            with pytest.raises(SendingError, match=f"HARDWAY_WEBHOOK_{name}") as failure:
                webhook.post("Hello", "")
        assert "s3cret" not in str(failure.value)
    assert hook.posts == []


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("550 5.7.30 Basic authentication is not supported", "or a relay.*“550 5.7.30 Basic auth"),
        ("535 5.7.8 The account is locked", "refused the login.*“535 5.7.8 The account is locked”"),
        ("454 4.7.0 Too many logins", "did not take the message.*“454 4.7.0 Too many logins”"),
        (
            "535 postmaster correct-horse AHBvc3RtYXN0ZXIAY29ycmVjdC1ob3JzZQ== is incorrect",
            "“535 … … … is incorrect”",
        ),
    ],
)
def test_a_refused_login_gives_the_servers_reason(open_inbox, said, told):
    open_inbox("starttls").login_refusal = said
    with pytest.raises(SendingError, match=told):
        mail.send("ada@example.org", "Hello", "")


@pytest.mark.parametrize(
    ("status", "reply", "told"),
    [
        (410, b"channel_is_archived", "status 410. It said: “channel_is_archived”"),
        (429, b'{"code": 42908, "error": "daily quota reached"}', "“daily quota reached”"),
        (200, b'{"ok": false, "error": "not_in_channel"}', "refused.*“not_in_channel”"),
        (200, b'{"code": 19001, "msg": "param invalid"}', "refused.*“param invalid”"),
        (404, b"No route /s3cret\x1b for tk_abc123", "“No route … for …”"),
        (500, b"oh " * 5000, "“(oh ){100}…”$"),
    ],
    ids=["Slack", "ntfy", "inside a 200", "Feishu", "an echo", "long"],
)
def test_a_webhook_gives_its_reason(hook, monkeypatch, status, reply, told):
    monkeypatch.setenv("HARDWAY_WEBHOOK_TOKEN", "tk_abc123")
    hook.statuses, hook.reply = [status], reply
    with pytest.raises(SendingError, match=told):
        webhook.post("Hello", "")
