import json
import math
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipeline.errors import InputError
from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.index.terms import query_terms, rarest
from pipeline.records import Passage, Source
from tests.index.corpora import LESSONS, everything_in, write_articles, write_lessons

TEXTBOOK, WIKIPEDIA = Source.TEXTBOOK, Source.WIKIPEDIA


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus")
    lessons, articles = write_lessons(root / "lessons.jsonl"), write_articles(root / "wiki.jsonl")
    build_index(root / "索引 𠊎", [lessons], [articles])
    return root / "索引 𠊎"


@pytest.fixture(scope="module")
def index(built):
    with Index(built) as opened:
        yield opened


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


def test_either_script_finds_the_other_and_shows_it_as_written(index):
    assert index.search(TEXTBOOK, "台湾最长的河", 1)[0].passage.text == "濁水溪是臺灣最長的河川。"
    assert index.search(WIKIPEDIA, "亞洲最長的河流", 1)[0].passage == Passage(
        WIKIPEDIA, "长江", "长江是亚洲最长的河流。", 0, "长江", url="https://example.org/长江"
    )


def test_an_articles_title_finds_its_later_paragraphs(index):
    assert {hit.passage.number for hit in index.search(WIKIPEDIA, "長江", 5)} == {0, 1}


def test_counts_and_lessons(index):
    assert index.sources == (TEXTBOOK, WIKIPEDIA)
    assert [index.size(source) for source in index.sources] == [4, 3]
    assert index.documents(TEXTBOOK) == ["mountains", "rivers"]
    assert [passage.text for passage in index.passages(TEXTBOOK, "rivers")] == LESSONS["rivers"]
    assert index.passages(TEXTBOOK, "lakes") == []


def test_scores_are_bm25(index):
    texts = [text for paragraphs in LESSONS.values() for text in paragraphs]
    lengths = [len(query_terms(TEXTBOOK, text)) for text in texts]
    idf = math.log(1 + (4 - 1 + 0.5) / (1 + 0.5))
    expected = idf / (1 + 0.9 * (0.6 + 0.4 * lengths[0] / (sum(lengths) / 4)))
    assert [hit.score for hit in index.search(TEXTBOOK, "3952", 5)] == [pytest.approx(expected)]


def test_an_absent_source_is_empty(index):
    assert index.search(Source.GOLD, "玉山", 5) == index.documents(Source.GOLD) == []
    assert index.size(Source.GOLD) == 0


@pytest.mark.parametrize("query", ['-玉山 AND "', "contents:玉山~2^9 (", "玉山\0\ud800*?\\"])
def test_a_query_has_no_syntax(index, query):
    assert index.search(TEXTBOOK, query, 1) == index.search(TEXTBOOK, "玉山", 1)
    assert index.search(WIKIPEDIA, query, 1) == []


def test_any_query_is_answered(index):
    generator = random.Random(1)
    alphabet = '玉山河長江𠊎 \n\0"*:\\(),。aZ9\ud800😀'
    queries = ["".join(generator.choices(alphabet, k=generator.randrange(12))) for _ in range(60)]
    for query in queries:
        for source in index.sources:
            scores = [hit.score for hit in index.search(source, query, 10**12)]
            assert scores == sorted(scores, reverse=True)


def test_a_query_may_have_more_terms_than_lucene_takes(tmp_path):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 1500)))
    build_index(tmp_path / "index", [write_lessons(tmp_path / "a.jsonl", {"long": [text]})])
    with Index(tmp_path / "index") as index:
        assert index.search(TEXTBOOK, text, 3)[0].passage.document == "long"


def test_a_large_index_is_asked_for_the_rarer_terms():
    frequencies = {"a": 5, "b": 50, "c": 500, "d": 5000, "common": 900_000, "absent": 0}
    terms = ["common", "d", "a", "absent", "a", "b", "c"]
    assert rarest(terms, 1_000_000, frequencies.get) == ["a", "a", "b", "c", "d"]
    assert rarest(["common"], 1_000_000, frequencies.get) == ["common"]


def test_a_small_index_is_asked_for_every_term_uncounted():
    assert rarest(["b", "a", "b"], 2000, pytest.fail) == ["b", "a", "b"]


def test_a_query_may_have_a_word_that_lucene_cuts_into_too_many(index):
    word = random.Random(1).randbytes(150_000).hex()
    assert index.search(TEXTBOOK, f"玉山{word}", 1) == index.search(TEXTBOOK, "玉山", 1)


def test_equal_scores_are_ordered_by_id_wherever_the_cut_falls(tmp_path):
    lessons = {name: ["玉山很高。"] for name in "dbca"} | {"best": ["玉山"], "worst": ["山"]}
    build_index(tmp_path / "index", [write_lessons(tmp_path / "a.jsonl", lessons)])
    with Index(tmp_path / "index") as index:
        every = index.search(TEXTBOOK, "玉山", 6)
        assert [hit.passage.document for hit in every] == ["best", *"abcd", "worst"]
        assert all(index.search(TEXTBOOK, "玉山", k) == every[:k] for k in range(1, 6))


def test_threads_search_a_snapshot_while_another_builds(copy, tmp_path):
    lessons = tmp_path / "new.jsonl"

    def rebuild():
        for round_ in range(3):
            build_index(copy, [write_lessons(lessons, {"lakes": [f"日月潭{round_}"] * 300})])

    def search():
        hits = []
        while not building.done() and len(hits) < 30:
            hits.append(snapshot.search(TEXTBOOK, "玉山", 3))
            with Index(copy) as latest:
                assert latest.search(TEXTBOOK, "玉山日月潭", 1)
        return hits

    with Index(copy) as snapshot, ThreadPoolExecutor(4) as pool:
        before = snapshot.search(TEXTBOOK, "玉山", 3)
        building = pool.submit(rebuild)
        searches = [pool.submit(search) for _ in range(3)]
        building.result()
        assert all(hits == before for done in searches for hits in done.result())
        assert snapshot.documents(TEXTBOOK) == ["mountains", "rivers"]
    with Index(copy) as latest:
        assert latest.documents(TEXTBOOK) == ["lakes"]


def test_a_closed_index_is_not_called_damaged(copy):
    with Index(copy) as index:
        pass
    with pytest.raises(ValueError, match="closed"):
        index.search(TEXTBOOK, "玉山", 1)


def test_a_missing_index_says_how_to_build_one(tmp_path):
    with pytest.raises(InputError, match=r"no index in .*Build one") as caught:
        Index(tmp_path / "nothing")
    assert caught.value.remedy.command == "index"


def test_a_newer_format_is_named_and_never_overwritten(copy, built):
    manifest = copy / "manifest.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version": 2}))
    before = sorted(copy.rglob("*.cfs"))
    with pytest.raises(InputError, match="made by a newer textbook-qa"):
        Index(copy)
    with pytest.raises(InputError, match="made by a newer textbook-qa"):
        build_index(copy, [built.parent / "lessons.jsonl"])
    assert sorted(copy.rglob("*.cfs")) == before


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("pattern", ["manifest.json", "textbook-*/*.cfs", "wikipedia-*/segments*"])
@pytest.mark.parametrize(
    "harm", [flip_a_byte, lambda path: path.write_bytes(b""), lambda path: path.unlink()]
)
def test_damage_is_named_and_the_next_build_mends_it(copy, built, pattern, harm):
    harm(next(copy.glob(pattern)))
    with pytest.raises(InputError, match="is damaged"):
        Index(copy)
    build_index(copy, [built.parent / "lessons.jsonl"], [built.parent / "wiki.jsonl"])
    assert everything_in(copy) == everything_in(built)


def test_a_damaged_part_is_not_dropped_by_a_build_of_the_other(copy, built):
    flip_a_byte(next(copy.glob("wikipedia-*/*.cfs")))
    with pytest.raises(InputError, match=r"damaged \(wikipedia-.*all its sources"):
        build_index(copy, [built.parent / "lessons.jsonl"])


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("{")])
def test_a_lost_manifest_costs_no_part(copy, built, tmp_path, harm):
    manifest, bad = copy / "manifest.json", tmp_path / "bad.jsonl"
    saved = manifest.read_bytes()
    harm(manifest)
    with pytest.raises(InputError, match="would drop its part wikipedia-"):
        build_index(copy, [built.parent / "lessons.jsonl"])
    bad.write_text("{not json\n")
    with pytest.raises(InputError, match="not valid JSON"):
        build_index(copy, [built.parent / "lessons.jsonl"], [bad])
    manifest.write_bytes(saved)
    assert everything_in(copy) == everything_in(built)
