import pytest


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def api(client):
    """Someone else at work, in another tab or by command."""

    def call(method, path, **body):
        reply = client.request(method, f"/api/v1{path}", json=body or None)
        assert reply.is_success, reply.text
        return reply.json()

    return call
