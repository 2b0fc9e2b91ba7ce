import math

import pytest

from pipeline.evaluation.relevance import relevant_passages
from pipeline.evaluation.retrieval_quality import measure_retrieval, trec_qrels, trec_run
from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.records import Item, Question
from tests.index.corpora import LESSONS, write_lessons

RIVER = "濁水溪是臺灣最長的河川。"


def test_measures_match_their_definitions():
    quality = measure_retrieval(
        {"a": ["x", "y", "z"], "nothing found": [], "c": ["x"], "no gold": ["x"]},
        {"a": ["y", "unretrieved"], "nothing found": ["x"], "c": []},
    )
    assert (quality.success[1].value, quality.success[3].value) == (0, pytest.approx(1 / 3))
    assert quality.not_indexed == ("c",)
    assert quality.measures["MRR"].n == 2
    assert quality.measures["MRR"].value == quality.measures["recall@3"].value == 0.25
    gain = 1 / math.log2(3)
    assert quality.measures["nDCG@10"].value == pytest.approx(gain / (1 + gain) / 2)


def test_nothing_retrieved_and_nothing_indexed():
    assert measure_retrieval({"a": []}, {"a": ["x"]}).measures["MRR"].value == 0
    assert measure_retrieval({"a": ["x"]}, {"a": []}).measures == {}


def test_trec_ids_have_no_white_space_and_stay_distinct():
    assert list(trec_run({"題 1": ["第\u3000一課", "a%20b"]})) == [
        "題%201 Q0 第%E3%80%80一課 1 2 textbook-qa\n",
        "題%201 Q0 a%2520b 2 1 textbook-qa\n",
    ]
    assert list(trec_qrels({"a\tb": ["x\ny"], "c": []})) == ["a%09b 0 x%0Ay 1\n"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("relevance")
    lessons = LESSONS | {f"copy{n}": [f"第{n}課。{RIVER}"] for n in range(30)}
    lessons["apart"] = ["嘉南平原是最大的平原之一。這裡盛產稻米。臺北盆地的人口非常稠密。"]
    build_index(folder / "index", [write_lessons(folder / "lessons.jsonl", lessons)])
    with Index(folder / "index") as opened:
        yield opened


def relevant(index, *evidence, lesson=""):
    return relevant_passages(index, Item(Question("1", "？"), lesson=lesson, evidence=evidence))


def test_gold_is_looked_for_in_the_questions_lesson(index):
    assert relevant(index, RIVER, lesson="rivers") == ["textbook:rivers:0"]


@pytest.mark.parametrize("lesson", ["", "unknown", "mountains"])
def test_otherwise_every_copy_is_found(index, lesson):
    assert len(relevant(index, RIVER, lesson=lesson)) == 31


def test_gold_may_be_simplified_or_join_sentences_that_stand_apart(index):
    assert relevant(index, "高屏溪的流域面积最大") == ["textbook:rivers:1"]
    joined = "嘉南平原是最大的平原之一。臺北盆地的人口非常稠密。"
    assert relevant(index, joined) == ["textbook:apart:0"]
    assert relevant(index, "臺灣最長的鐵路是縱貫線。") == []
