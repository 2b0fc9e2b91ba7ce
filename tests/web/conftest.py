import pytest

from tests.web.browser import chromium
from tests.web.servers import serving


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path / "page") as client:
        yield client


@pytest.fixture(scope="session")
def shared_client(tmp_path_factory):
    """For tests that store nothing."""
    with serving(tmp_path_factory.mktemp("page")) as client:
        yield client


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def page(browser, client):
    browser.visit(client)
    yield browser
    browser.driver.get("about:blank")
