from dataclasses import replace

import pytest
import torch

from pipeline.answering.clues import with_clue
from pipeline.errors import InputError
from pipeline.evidence.sources import GoldEvidence, NoEvidence
from pipeline.planning.plan import make_plan
from pipeline.readers.bert.bert_network import BertMC
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.bert.folder import Architecture
from pipeline.readers.genmc.answers import Answers
from pipeline.readers.genmc.choosing import ChoosingGenMC
from pipeline.readers.genmc.folder import Design, Generator, open_trained, save_trained
from pipeline.readers.genmc.reader import GenMCReader, open_network
from pipeline.readers.genmc.terms import propose
from pipeline.records import Evidence, Passage, Question, QuestionType, Source
from tests.readers.genmc import tiny

PAIRS = [("蜜蜂釀的是什麼？", "蜂蜜"), ("漁船停在哪裡？", "漁港"), ("什麼是水果？", "香蕉")]


@pytest.fixture
def build(tmp_path_factory):
    def network(**design):
        base = tiny.backbone("bert", tmp_path_factory.getbasetemp())
        torch.manual_seed(1)
        made = ChoosingGenMC(Design(base, generator=Generator.TERMS, **design))
        made.answers = Answers(PAIRS)
        return made

    return network


def clue(network, question, source=None):
    return with_clue(GenMCReader(network, ""), make_plan(question), source or NoEvidence()).clue


def score(network, *clued):
    prompts = [tiny.prompt(item, clue) for item, clue in clued]
    return GenMCReader(network, "").score(prompts)


def test_without_evidence_the_clue_is_the_answer_to_a_like_question(build):
    assert clue(build(), tiny.CHINESE[2].question) == "漁港"
    assert clue(build(), Question("1", "渔船会停在哪里？", ("山上", "农场"))) == "渔港"


def test_a_passage_gives_words_that_it_was_never_taught(build):
    item = tiny.item("誰烤麵包？", "機師|獸醫", "A", "師傅烤麵包。")
    assert clue(build(), item.question) == ""
    assert clue(build(), item.question, GoldEvidence([item])) == "師傅"


def test_a_span_from_an_endless_sentence_is_still_weighed(build):
    item = tiny.item("誰烤麵包？", "機師|獸醫", "A", "師傅烤麵包，" + "漁船，" * 300)
    assert clue(build(), item.question, GoldEvidence([item]))


def test_the_options_reach_neither_the_search_nor_the_clue(build):
    class Watching:
        def find(self, plan):
            searched.append(repr(plan))
            return []

    network, question, searched = build(), tiny.CHINESE[0].question, []
    other = replace(question, options=("漁港", "香蕉"))
    assert clue(network, question, Watching()) == clue(network, other, Watching()) == "蜂蜜"
    assert len(searched) == 2 and searched[0] == searched[1]


def test_a_negated_question_gets_something_true_and_a_statement_nothing(build):
    assert clue(build(), tiny.NEGATED.question) == "香蕉"
    assert clue(build(), Question("1", "漁船停在漁港。", type=QuestionType.TRUE_FALSE)) == ""


def test_terms_are_short_distinct_and_not_in_the_stem():
    answers = Answers(
        ("小島的居民靠什麼維生？" + "啊" * at, answer)
        for at, answer in enumerate(["捕魚", "捕鱼", "居民", "到很遠的海上去抓魚", "種芋頭"])
    )
    stem = "小島的居民靠什麼維生？"
    found = [Evidence(Passage(Source.TEXTBOOK, "L1", "小島的居民靠捕魚維生。"), 1.0)]
    texts = [term.text for term in propose(stem, found, answers.votes(stem), 6)]
    assert texts[0] == "捕魚" and "種芋頭" in texts
    assert not {"捕鱼", "居民", "到很遠的海上去抓魚"} & set(texts)


def test_in_training_a_question_does_not_find_its_own_answer():
    answers, stem = Answers([*PAIRS, ("漁船停在什麼地方？", "碼頭")]), "漁船停在哪裡？"
    assert next(iter(answers.votes(stem).ranked()))[1] == "漁港"
    assert [answer for _, answer in answers.votes(stem, others_only=True).ranked()] == ["碼頭"]


@pytest.mark.parametrize("layout", Layout)
def test_the_clue_changes_the_scores_and_batching_does_not(build, layout):
    network, clued = build(layout=layout), [(item, "蜂蜜") for item in tiny.CHINESE]
    for one, batched in zip(clued, score(network, *clued), strict=True):
        [alone], [unclued] = score(network, one), score(network, (one[0], ""))
        assert batched.choice == pytest.approx(alone.choice, abs=1e-4)
        assert unclued.choice != pytest.approx(alone.choice, abs=1e-4)


def test_a_long_clue_fits_beside_all_the_evidence_that_room_allows(build):
    network, item = build(), tiny.CHINESE[1]
    room = network.room(item.question.stem, item.question.options)
    [scores] = score(network, (replace(item, evidence=("山" * room,)), "蜜" * 40))
    assert len(set(scores.choice)) == 2


def test_started_from_a_bert_mc_it_scores_as_that_does(build, tmp_path):
    network = build(evidence_layers=1)
    reader = BertMC(Architecture(network.design.base, evidence_layers=1)).eval()
    for weight in reader.adapter().values():
        weight.data = (torch.randn_like(weight) / 5).half().float()
    reader.save_adapter(tmp_path / "adapter")
    network.start_from(tmp_path / "adapter")
    [scores] = score(network, (tiny.CHINESE[0], "蜂蜜"))
    choice, entailment = reader(network.encoder.inputs.encode(tiny.prompt(tiny.CHINESE[0]))).T
    assert scores.choice == pytest.approx(choice.tolist(), abs=1e-4)
    assert scores.entailment == pytest.approx(entailment.tolist(), abs=1e-4)


def test_its_answers_are_saved_with_it_and_damage_to_them_is_named(build, tmp_path):
    network, prints = build(), set()
    for pairs in (PAIRS[:1], PAIRS):
        save_trained(tmp_path, network.design, network.trained_weights(), {}, pairs)
        prints.add(open_trained(tmp_path).fingerprint())
    [file] = tmp_path.glob("*.gz")
    assert len(prints) == 2
    assert open_network(open_trained(tmp_path)).answers.pairs == sorted(PAIRS)
    file.write_bytes(b"cut short")
    with pytest.raises(InputError, match="missing or damaged"):
        open_network(open_trained(tmp_path))
