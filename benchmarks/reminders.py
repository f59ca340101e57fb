"""The scheduler with 1,000 subscribers, beside a loop that only opens each one's session.

python benchmarks/reminders.py    (on SQLite, or on the empty database at HARDWAY_DATABASE_URL)
"""

import os
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from statistics import median
from tempfile import TemporaryDirectory

from hardway.accounts import Session
from hardway.accounts.access import Role
from hardway.app.reminders import choices, scheduler
from hardway.app.reminders.choices import Kind
from hardway.collection.note_types import BUILT_IN
from hardway.storage import Store
from hardway.study.flashcards import capture
from hardway.study.flashcards.flashcard import Flashcard

USERS = range(2, 1002)


class Sink(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *details: object) -> None:
        pass


def fill(store: Store) -> None:
    with store.connect() as db, db.transaction():
        for number in range(100):
            card = Flashcard.written({"Front": f"word {number}", "Back": "?"}, BUILT_IN["basic"])
            deck = capture.add(Session(db), "Words", card).book_id
        db.insert("users", [{"id": user, "name": f"Learner {user}"} for user in USERS])
        db.insert("members", [{"user_id": u, "book_id": deck, "role": Role.READER} for u in USERS])
        for user in USERS:
            choices.change(Session(db, user), kinds=list(Kind), channels=["webhook"])


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def measure(store: Store) -> None:
    def visit_everyone() -> None:
        with store.connect() as db:
            for user in USERS:
                Session(db, user)

    began = time.perf_counter()
    sent = sum(not each.error for each in scheduler.tick(store))
    print(f"{sent:,} digests written and sent in {time.perf_counter() - began:.1f} s")
    idle = median(milliseconds(lambda: scheduler.tick(store)) for _ in range(15))
    peer = median(milliseconds(visit_everyone) for _ in range(5))
    print(f"a tick with nothing to send: {idle:.1f} ms, {idle / peer:.2f}× the loop")


if __name__ == "__main__":
    with TemporaryDirectory() as home, HTTPServer(("127.0.0.1", 0), Sink) as sink:
        threading.Thread(target=sink.serve_forever, daemon=True).start()
        os.environ.update(
            HARDWAY_HOME=home,
            HARDWAY_NOW="2027-03-01",
            HARDWAY_WEBHOOK_URL=f"http://127.0.0.1:{sink.server_port}/",
            no_proxy="127.0.0.1",
        )
        with Store() as opened:
            fill(opened)
            measure(opened)
