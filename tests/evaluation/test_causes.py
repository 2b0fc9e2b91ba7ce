from dataclasses import dataclass

import pytest

from pipeline import records
from pipeline.answering.answerer import Answerer, Settings
from pipeline.evaluation.causes import Cause, History
from pipeline.evaluation.settings import Case, Evidence
from pipeline.evaluation.trials import try_cases
from pipeline.evidence.sources import GoldEvidence
from pipeline.models.loading import load_model
from pipeline.planning.plan import Switches
from pipeline.records import Item, Key, Passage, Question, Source
from pipeline.selection.decision import Method
from tests.builders import RIVERS

GOLD = "最長的河是濁水溪。"
RIVAL = "淡水河流過臺北。"


@dataclass
class Found:
    texts: dict

    def find(self, plan):
        return [
            records.Evidence(Passage(Source.TEXTBOOK, "lesson", text, number), score)
            for number, (text, score) in enumerate(self.texts.items())
        ]


def cause(
    found,
    evidence=(GOLD,),
    key="B",
    stem="最長的河是哪一條？",
    options=RIVERS,
    method=Method.JJS,
    relevant=("textbook:lesson:9",),
    **settings,
):
    case = Case.of(Item(Question("1", stem, options), Key((key,)), evidence=evidence))
    model, trials = load_model("lexical"), {}
    sources = {Evidence.GOLD: GoldEvidence([case.item]), Evidence.RETRIEVED: Found(found)}
    for kind, source in sources.items():
        answerer = Answerer(model, source, Settings(**settings))
        [trials[kind]] = try_cases(answerer, [case], [method])
    return History(case, trials, relevant).cause(Evidence.RETRIEVED, method)


@pytest.mark.parametrize(
    ("expected", "found", "changes"),
    [
        (None, {GOLD: 0.9}, {}),
        (Cause.NOT_RETRIEVED, {RIVAL: 0.9}, {}),
        (Cause.NOT_INDEXED, {RIVAL: 0.9}, {"relevant": ()}),
        (Cause.CUT, {RIVAL: 0.9, GOLD: 0.0001}, {}),
        (Cause.DISTRACTED, {RIVAL: 0.5, GOLD: 0.5}, {}),
        (Cause.MISREAD, {RIVAL: 0.9}, {"key": "C"}),
        (Cause.NO_GOLD, {RIVAL: 0.9}, {"evidence": ()}),
        (Cause.NOT_ANNOTATED, {RIVAL: 0.9}, {"evidence": None}),
        (Cause.ABSTAINED, {GOLD: 0.9}, {"min_confidence": 1.0}),
    ],
)
def test_each_cause(expected, found, changes):
    assert cause(found, **changes) is expected


def test_seeing_part_of_the_gold_is_not_distraction():
    part = "它發源於合歡山。"
    assert cause({RIVAL: 0.5, part: 0.5}, evidence=(GOLD, part)) is Cause.NOT_RETRIEVED


def test_negation_that_is_not_applied_is_a_wrong_rule():
    gold = "淡水河和高屏溪流經都市。"
    negated = {"found": {gold: 0.9}, "evidence": (gold,), "stem": "下列何者不是流經都市的河？"}
    assert cause(**negated) is None
    assert cause(**negated, method=Method.BERT_MC) is Cause.WRONG_RULE
    assert cause(**negated, switches=Switches(negation=False)) is Cause.WRONG_RULE


def test_a_missed_all_of_the_above_is_a_wrong_rule():
    gold = "淡水河、濁水溪和高屏溪都向西流。"
    every = {"found": {gold: 0.9}, "evidence": (gold,), "options": (*RIVERS, "以上皆是")}
    every |= {"key": "D", "stem": "哪一條河向西流？"}
    assert cause(**every, method=Method.SJS) is None
    assert cause(**every, method=Method.BERT_MC) is Cause.WRONG_RULE
    off = Switches(all_of_the_above=False)
    assert cause(**every, method=Method.SJS, switches=off) is Cause.WRONG_RULE
