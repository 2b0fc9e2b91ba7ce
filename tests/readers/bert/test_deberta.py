"""Our forward pass and our graph, against Transformers' own."""

from dataclasses import replace

import pytest
import torch
from tokenizers import Tokenizer
from transformers import DebertaV2ForSequenceClassification

from pipeline.models.loading import load_model
from pipeline.readers.bert.folder import architecture_for
from pipeline.readers.bert.onnx_layers import Layers
from pipeline.records import QuestionType
from pipeline.text.folding import fold
from pipeline.training.reader.bert import BertTrainee
from tests.builders import RIVERS, prompt_of
from tests.readers.bert.tiny_deberta import make_tiny_deberta

TEXT, CLAIM = "島上有三條大河，其中濁水溪從山區一路流到西邊的海，是最長的河。", "最長的河是濁水溪"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return make_tiny_deberta(tmp_path_factory.mktemp("base"), TEXT + CLAIM + "".join(RIVERS))


def reader(trainee, folder, runtime):
    trainee.save(folder, {})
    return load_model(model=str(folder), runtime=runtime).reader


@pytest.mark.parametrize(("runtime", "tolerance"), [("torch", 0.005), ("int8", 0.1)])
def test_an_untrained_reader_gives_the_base_models_verdicts(base, tmp_path, runtime, tolerance):
    ids = Tokenizer.from_file(str(base / "tokenizer.json")).encode(fold(TEXT), fold(CLAIM)).ids
    theirs = DebertaV2ForSequenceClassification.from_pretrained(base)(torch.tensor([ids]))
    contradicted, supported, neutral = theirs.logits[0].tolist()
    ours = reader(BertTrainee(architecture_for(str(base)), None), tmp_path, runtime)
    [scores] = ours.score([prompt_of(CLAIM, (), TEXT, type=QuestionType.TRUE_FALSE)])
    expected = [supported - neutral, contradicted - neutral]
    assert [*scores.supported, *scores.contradicted] == pytest.approx(expected, abs=tolerance)


def test_but_for_rounding_the_graph_is_the_network_in_one_pass_too(base, tmp_path, monkeypatch):
    monkeypatch.setattr(Layers, "_in_steps", lambda self, states, *_: states)
    monkeypatch.setattr(Layers, "linear", Layers.exact_linear)
    architecture = replace(architecture_for(str(base)), frozen=0, evidence_layers=1)
    trainee = BertTrainee(architecture, None)
    for weight in trainee.network.adapter().values():
        weight.data += 0.1 * torch.randn_like(weight)
    prompt = prompt_of(options=["濁水溪", "從山區一路流到西邊的大河", "海"], evidence=TEXT)
    [exact], [quick] = (
        reader(trainee, tmp_path, runtime).score([prompt]) for runtime in ("torch", "int8")
    )
    assert max(exact.supported) - min(exact.supported) > 0.1
    assert quick.supported == pytest.approx(exact.supported, abs=0.005)
