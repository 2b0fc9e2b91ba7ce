import pytest
from hypothesis import settings

from pipeline.cli import demo
from pipeline.index.build import build_index

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTBOOK_QA_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TEXTBOOK_QA_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def demo_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "index"
    build_index(folder, [demo.LESSONS], [demo.ARTICLES])
    return folder
