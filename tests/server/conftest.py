from contextlib import ExitStack

import httpx
import pytest

from benchmarks import rig
from hardway.accounts import Session, credentials, users
from hardway.storage import Store


@pytest.fixture(scope="module")
def cluster():
    """A PostgreSQL of this module's own, which a test may stop."""
    if not rig.postgres_programs():
        pytest.skip("no PostgreSQL: put initdb on the path")
    with rig.running_cluster() as running:
        yield running


@pytest.fixture
def spawn(postgres_url, monkeypatch):
    """Starts real `serve --team` processes, each with a data folder of its own."""
    monkeypatch.setenv("HARDWAY_DATABASE_URL", postgres_url)
    with ExitStack() as stack:
        yield lambda: stack.enter_context(rig.running_server(postgres_url))


@pytest.fixture
def db(spawn):
    with Store() as store, store.connect() as connection:
        yield connection


@pytest.fixture
def visit(db):
    """`visit(server, "Ada")` is a client with Ada's token. Olive is the operator."""
    users.add(Session(db), "Olive")
    with ExitStack() as stack:

        def client(server, name):
            user = users.find(db, name) or users.add(Session(db), name)
            token = credentials.add_token(Session(db, user.id), "test").token
            return stack.enter_context(
                httpx.Client(
                    base_url=f"http://127.0.0.1:{server.port}",
                    headers={"Authorization": f"Bearer {token}"},
                    trust_env=False,
                    verify=False,
                    timeout=60,
                )
            )

        yield client
