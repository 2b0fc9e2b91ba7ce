import pytest

from tests.web.servers import serving


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path / "page") as client:
        yield client
