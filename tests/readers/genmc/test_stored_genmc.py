"""A GenMC that release c322e9a trained still answers.

That release trained each stored model on its tiny random backbone, and gave the scores and clues of
answers.jsonl by `--method sjcs --runtime torch`. The base's path was then made relative.
"""

import json
from pathlib import Path

import pytest
import torch

from pipeline.cli import main
from pipeline.models import loading
from pipeline.planning.plan import make_plan
from pipeline.readers.genmc.backbone import Backbone
from pipeline.readers.genmc.folder import open_trained
from pipeline.readers.genmc.reader import GenMCReader, open_network
from tests.builders import read_jsonl
from tests.readers.genmc import tiny


@pytest.fixture(params=["bert", "t5"])
def kind(request, monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("stored") / request.param)
    return request.param


def answers(capsys, *options):
    assert main(["answer", "exam.jsonl", "--evidence", "gold", "--runtime", "torch", *options]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_it_gives_the_scores_and_clues_that_it_gave(kind, capsys):
    now = answers(capsys, "--reader", "genmc", "--model", "model", "--method", "sjcs")
    for answer, then in zip(now, read_jsonl(Path("answers.jsonl")), strict=True):
        assert answer["scores"] == pytest.approx(then["scores"], abs=0.001)
        assert answer["clue"] == then["clue"]


def test_it_enhances_another_reader_and_decodes_each_clue_once(kind, capsys, monkeypatch):
    decoded, generate = [], Backbone.generate

    def counted(self, questions, limit):
        decoded.extend(questions)
        return generate(self, questions, limit)

    loading._genmc.cache_clear()
    monkeypatch.setattr(Backbone, "generate", counted)
    now = answers(
        capsys, "--reader", "lexical", "--clues", "--clue-model", "model", "--method", "jjs"
    )
    assert [(one["correct"], bool(one["clue"])) for one in now] == [(True, True)] * 4
    assert len(decoded) == 4


def test_a_decoder_that_would_loop_says_its_word_once(kind, monkeypatch):
    network = open_network(open_trained(Path("model")))
    word = "蜂蜜" if kind == "bert" else "ice"
    loop = iter(network.vocabulary.ids(word) * 9)
    monkeypatch.setattr(network.backbone, "logits", lambda _: torch.eye(999)[[next(loop)]])
    plan = make_plan(tiny.items_for(kind)[0].question)
    assert GenMCReader(network, "").clue(plan, list) == word
