import pytest

from hardway.collection.photos import recognition


@pytest.fixture
def ocr():
    if not recognition.is_installed():
        pytest.skip("no text recognition: install hardway[ocr]")
