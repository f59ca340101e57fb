"""Retries, leases, races and outages."""

import json
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import pytest

from hardway.accounts.access import Role
from hardway.app.reminders import choices, deliveries, digest, scheduler
from hardway.app.reminders.choices import Channel
from hardway.app.reminders.deliveries import Key
from hardway.base.errors import ForbiddenError, StorageError
from tests.support.samples import add_card, add_user

TODAYS = Key(1, Channel.EMAIL, "2027-03-01")


@pytest.fixture(autouse=True)
def one_card_due(session, subscribe):
    add_card(session)
    subscribe(session)


@pytest.fixture
def add_learners(session, on_day, subscribe):
    def add_learners(count, **values):
        with session.db.transaction():
            for user in range(2, 2 + count):
                add_user(session, user, {1: Role.READER})
                subscribe(on_day(user=user), **values)

    return add_learners


def latest(session):
    return vars(deliveries.recent(session)[0])


def test_a_retry_says_what_is_true_by_then(session, inbox, tick_at):
    inbox.refusals.append("451 Try later")
    tick_at("03-01 12:00")
    assert (
        latest(session)["error"]
        == "The mail server did not take the message. It said: “451 Try later”"
    )
    add_card(session, "uno")
    tick_at("03-01 12:01")
    assert inbox.subjects == ["2 reviews are due"]
    assert [latest(session)[key] for key in ("state", "attempts", "error")] == ["sent", 2, None]


def test_attempts_back_off_and_end(session, inbox, tick_at):
    inbox.refusals += ["451 Try later"] * 9
    times = ["12:00", "12:00:59", "12:01", "12:05", "12:06", "12:21", "13:20", "13:21", "15:21"]
    tried = [time for time in [*times, "23:00"] if tick_at(f"03-01 {time}")]
    assert tried == ["12:00", "12:01", "12:06", "12:21", "13:21", "15:21"]
    assert (latest(session)["state"], latest(session)["retry_at"]) == ("failed", None)


def test_a_refusal_is_final_and_the_other_channel_goes_on(session, inbox, hook, tick_at):
    choices.change(session, channels=["email", "webhook"])
    session.db.execute("UPDATE users SET name = 'Ada'")
    inbox.refusals.append("550 No such user")
    assert [each.state for each in tick_at("03-01 12:00")] == ["failed", "sent"]
    assert tick_at("03-01 13:00") == []
    assert json.loads(hook.posts[0][2])["text"].startswith("Ada · 1 review is due")


def test_opting_out_ends_the_retries(session, inbox, tick_at):
    inbox.refusals.append("451 Try later")
    tick_at("03-01 12:00")
    choices.change(session, kinds=[])
    assert tick_at("03-01 12:05") == tick_at("03-02 12:00") == []
    assert latest(session)["state"] == "failed"
    tick_at("04-02 12:00")
    assert deliveries.recent(session) == []


def test_a_dead_servers_lease_runs_out(session, inbox, tick_at):
    abandoned = deliveries.claim(session.db, TODAYS, session.now, session.now + timedelta(hours=12))
    assert tick_at("03-01 12:09") == []
    assert len(tick_at("03-01 12:10")) == 1
    deliveries.record(session.db, abandoned)  # it was only slow, and changes nothing now
    assert latest(session)["state"] == "sent"


def test_a_process_without_the_channel_leaves_it_to_one_that_has_it(hook, open_inbox, tick_at):
    assert tick_at("03-01 12:00") == []
    open_inbox()
    assert len(tick_at("03-01 12:00")) == 1


def test_others_can_write_while_a_message_is_sent(session, inbox, tick_at):
    inbox.on_message = lambda: add_card(session, "uno")
    assert [each.state for each in tick_at("03-01 12:00")] == ["sent"]
    assert session.db.value("SELECT count(*) FROM entries") == 2


def test_one_broken_digest_does_not_stop_the_rest(
    session, on_day, inbox, tick_at, add_learners, monkeypatch
):
    add_learners(1)
    compose = digest.compose
    monkeypatch.setattr(
        digest, "compose", lambda s, *rest: 1 / 0 if s.user.id == 1 else compose(s, *rest)
    )
    tick_at("03-01 12:00")
    assert inbox.recipients == ["user2@example.org"]
    assert "could not be written" in latest(session)["error"]
    assert [each.user for each in deliveries.recent(on_day(user=2))] == [2]
    with pytest.raises(ForbiddenError):
        deliveries.recent(on_day(user=2), everyone=True)


def test_a_channel_that_wastes_time_waits_for_the_next_tick(
    inbox, tick_at, add_learners, monkeypatch
):
    add_learners(2)
    monkeypatch.setattr(scheduler, "_MOST_WASTED_SECONDS", 0)
    inbox.refusals.append("451 Try later")
    assert [len(tick_at("03-01 12:00")) for _ in range(2)] == [1, 2]


def test_two_processes_send_each_digest_once(inbox, add_learners):
    add_learners(29)
    both_sending = threading.Barrier(2)
    inbox.on_message = lambda: len(inbox.messages) or both_sending.wait(60)
    command = [sys.executable, "-m", "hardway", "remind", "--json"]
    with ExitStack() as stack:
        racers = [
            stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE)) for _ in "ab"
        ]
        shares = [len(json.loads(racer.communicate(timeout=120)[0])) for racer in racers]
    assert sorted(inbox.recipients) == sorted(f"user{n}@example.org" for n in range(1, 31))
    assert sum(shares) == 30
    assert min(shares) > 0


class Unsteady:
    """A store whose next few connections fail."""

    def __init__(self, store, failures):
        self.store, self.failures = store, failures

    @contextmanager
    def connect(self):
        if self.failures:
            self.failures -= 1
            raise StorageError("The database is restarting.")
        with self.store.connect() as db:
            yield db
        self.on_release()

    def on_release(self):
        pass


def test_the_scheduler_outlives_an_outage_and_records_what_it_sent_during_one(
    session, store, inbox, monkeypatch
):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(scheduler, "_RECORD_AGAIN_SECONDS", 0.01)
    unsteady, recorded = Unsteady(store, failures=2), threading.Event()

    def go_down():
        unsteady.failures, unsteady.on_release = 2, recorded.set

    inbox.on_message = go_down
    with scheduler.reminding(unsteady):
        assert recorded.wait(60)
    assert (len(inbox.messages), latest(session)["state"]) == (1, "sent")
    assert "reminders" not in [thread.name for thread in threading.enumerate()]


def test_stopping_finishes_one_message_and_starts_no_other(session, store, inbox, add_learners):
    add_learners(2)
    stopped = threading.Event()
    inbox.on_message = stopped.set
    assert len(scheduler.tick(store, stopped)) == 1
    assert [each.state for each in deliveries.recent(session, everyone=True)] == ["sent"]
