import pytest

from pipeline.cli import demo
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import RetrievedEvidence
from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.records import Source
from tests.builders import LEXICAL, RARITY, plan_of


def find(folder, plan):
    with Index(folder) as index:
        return RetrievedEvidence(index, RARITY, LEXICAL.calibration.ranking).find(plan)


def chance_of(source, hits):
    return sum(hit.chance for hit in hits if hit.passage.source is source)


def test_a_simplified_question_finds_the_traditional_lesson(demo_index):
    hits = find(demo_index, plan_of("台湾最长的河川是哪一条？", ["淡水河", "浊水溪"]))
    assert "濁水溪是臺灣最長的河川" in hits[0].passage.text
    assert chance_of(Source.TEXTBOOK, hits) > 0.8 > 0.2 > chance_of(Source.WIKIPEDIA, hits)


def test_an_unrelated_question_gives_every_passage_little_chance(demo_index):
    hits = find(demo_index, plan_of("小提琴有幾根弦？", ["兩根", "五根"]))
    assert chance_of(Source.TEXTBOOK, hits) < 0.5


def test_a_stem_without_a_subject_searches_for_each_option(demo_index):
    plan = plan_of("下列敘述何者正確？", ["濁水溪是最長的河川", "達悟族住在蘭嶼"])
    found = find(demo_index, plan)
    best = [max(found, key=lambda one: one.chance_for(at)) for at in (0, 1)]
    assert "濁水溪" in best[0].passage.text and "達悟族" in best[1].passage.text
    assert min(one.chance for one in best) > 0.5


@pytest.mark.parametrize(
    ("given", "source"),
    [
        ({"textbooks": [demo.LESSONS]}, Source.TEXTBOOK),
        ({"wikipedia": [demo.ARTICLES]}, Source.WIKIPEDIA),
    ],
)
def test_either_index_is_enough(tmp_path, given, source):
    build_index(tmp_path / "index", **given)
    hits = find(tmp_path / "index", plan_of("臺灣最高的山是哪一座？", ["玉山", "雪山"]))
    assert {hit.passage.source for hit in hits} == {source}
    assert "玉山" in hits[0].passage.text


def test_gold_is_recognised_inside_and_around_a_passage_but_not_by_a_heading():
    assert holds_gold("台灣多山。玉山最高，雪山次之。", ["玉山最高,雪山次之"])
    assert holds_gold("玉山最高，雪山次之。", ["臺灣多山。玉山最高，雪山次之。"])
    assert not holds_gold("玉山", ["玉山最高，雪山次之。"])
    assert not holds_gold("玉山最高。", ["。"])
