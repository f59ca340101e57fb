"""Real stores: a SQLite file, and a schema of its own on the PostgreSQL that the variable names."""

import os
import uuid
from contextlib import ExitStack
from datetime import timedelta
from urllib.parse import urlsplit

import pytest

from hardway.accounts import Session
from hardway.base import clock
from hardway.storage import Store

POSTGRES_URL = os.environ.get("HARDWAY_TEST_POSTGRES_URL")


@pytest.fixture
def postgres_url():
    if not POSTGRES_URL:
        pytest.skip("no PostgreSQL: set HARDWAY_TEST_POSTGRES_URL to a scratch database")
    import psycopg

    schema = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES_URL, autocommit=True) as admin:
        admin.execute(f"CREATE SCHEMA {schema}")
        yield f"{POSTGRES_URL}{'&' if '?' in POSTGRES_URL else '?'}options=-csearch_path%3D{schema}"
        admin.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def new_database(postgres_url):
    """`new_database(options)` is the address of a whole database of its own."""
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES_URL, autocommit=True) as admin:

        def create(options=""):
            admin.execute(f"CREATE DATABASE {name} {options}")
            return urlsplit(POSTGRES_URL)._replace(path=f"/{name}").geturl()

        yield create
        admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, monkeypatch):
    """Runs the test once on each database, for this process and those that it starts."""
    if request.param == "postgres":
        monkeypatch.setenv("HARDWAY_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return request.param


@pytest.fixture
def on_day(database):
    """`on_day(3)` is the local user's session three days after the fixed clock."""
    with ExitStack() as stack:
        db = stack.enter_context(stack.enter_context(Store()).connect())
        yield lambda days=0, user=1: Session(db, user, clock.now() + timedelta(days=days))


@pytest.fixture
def session(on_day):
    return on_day(0)
