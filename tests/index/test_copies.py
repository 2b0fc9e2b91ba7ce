"""An article in two sources is found once."""

import pytest

from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.records import Source
from tests.builders import write_jsonl

SHORT = {"id": 13, "title": "浊水溪", "text": "浊水溪是河。"}
FULL = {"id": "13", "title": "濁水溪", "text": "濁水溪是最長的河。\n這條河長186公里。"}


@pytest.fixture
def found(tmp_path):
    def build_and_search(*sources, k=9):
        files = [write_jsonl(tmp_path / f"{n}.jsonl", rows) for n, rows in enumerate(sources)]
        build_index(tmp_path / "index", wikipedia=files)
        with Index(tmp_path / "index") as index:
            hits = index.search(Source.WIKIPEDIA, "濁水溪", k)
            assert all(hit.passage in index.lesson_of(hit.passage) for hit in hits)
        return sorted((hit.passage.document, hit.passage.text) for hit in hits)

    return build_and_search


def test_the_fullest_copy_is_used_and_another_takes_over_without_it(found):
    assert found([SHORT], [FULL], [FULL]) == [("13", text) for text in FULL["text"].split()]
    assert found([SHORT]) == [("13", SHORT["text"])]


def test_copies_take_none_of_the_places(found):
    assert len(found([SHORT], [SHORT], [SHORT], [FULL], k=2)) == 2


def test_the_same_text_under_another_id_is_found_once(found):
    assert len(found([SHORT], [{"title": "濁水溪", "text": "濁水溪是河。"}])) == 1


def test_different_articles_with_one_id_or_one_title_are_all_found(found):
    same_id = {"id": 13, "title": "彰化", "text": "南邊是濁水溪。"}
    same_title = {"id": "notes", "title": "濁水溪", "text": "水很混濁。"}
    assert [name for name, _ in found([SHORT], [same_id, same_title])] == ["13", "13~2", "notes"]
