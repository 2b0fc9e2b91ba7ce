import pytest

from pipeline.readers.llm import reader
from tests.readers.llm.endpoint import endpoint


@pytest.fixture
def server(monkeypatch):
    with endpoint() as server:
        server.pauses = []
        monkeypatch.setattr(reader, "sleep", server.pauses.append)
        yield server
