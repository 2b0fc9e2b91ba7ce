import platform

import pytest
import torch
from torch.nn import functional

from pipeline.readers.genmc.folder import Design, Variant
from pipeline.readers.genmc.reader import GenMCReader
from pipeline.readers.torch_int8 import quantise_frozen_layers
from pipeline.training.reader.genmc import DecodingTrainee
from tests.readers.genmc import tiny


@pytest.fixture
def build(tmp_path_factory):
    def trainee(kind, variant=Variant.GENMC, generator_weight=1.0):
        base = tiny.backbone(kind, tmp_path_factory.getbasetemp())
        torch.manual_seed(1)
        return DecodingTrainee(Design(base, variant), generator_weight)

    return trainee


def gradients(trainee, loss):
    weights = trainee.network.trained_weights()
    found = torch.autograd.grad(loss, list(weights.values()), materialize_grads=True)
    return dict(zip(weights, found, strict=True))


def reached(trainee, items):
    loss, _ = trainee(list(map(tiny.example, items)))
    names = [name for name, gradient in gradients(trainee, loss).items() if gradient.any()]
    return {name.removeprefix("backbone.").split(".")[0] for name in names}


READER = {"encoder", "fusion", "dual_attention", "hidden", "choice", "entailment"}


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_only_the_generation_loss_reaches_the_decoder(build, kind):
    items = tiny.items_for(kind)
    assert reached(build(kind, generator_weight=0), items) == READER
    assert reached(build(kind), items) >= READER | {"decoder"}
    assert reached(build(kind, Variant.WEAK_CLUE), items) == READER


def test_the_reading_loss_reaches_the_question_but_not_the_clue(build):
    output = build("t5").network([tiny.prompt(tiny.ENGLISH[0])])
    [gradient] = torch.autograd.grad(output.choice[0][0], output.questions)
    assert gradient.any()
    assert not output.clues[0].states.requires_grad


def test_token_clue_trains_its_generator_and_reader_apart(build):
    trainee = build("t5", Variant.TOKEN_CLUE, generator_weight=0)
    assert reached(trainee, tiny.ENGLISH) == {"separate_reader", "hidden", "choice", "entailment"}


def test_false_and_empty_keys_are_not_generated(build):
    assert reached(build("bert"), [tiny.NEGATED, tiny.ALL_RIGHT]) == READER


@pytest.mark.parametrize("variant", [Variant.GENMC, Variant.VANILLA])
def test_the_loss_is_the_papers_but_for_the_yes_no_layer(build, variant):
    trainee, example = build("t5", variant, 0.5), tiny.example(tiny.ENGLISH[0])
    backbone, output = trainee.network.backbone, trainee.network([example.prompt])
    if variant is Variant.VANILLA:
        expected = -output.letters[0][1]
    else:
        honey = backbone.vocabulary.ids("honey")
        written = backbone.forced_logits(output.questions, [honey])
        generation = functional.cross_entropy(written, torch.tensor([*honey, 1]))
        expected = 0.5 * generation - output.choice[0].log_softmax(dim=0)[1]
    wanted, got = gradients(trainee, expected), gradients(trainee, trainee([example])[0])
    differing = {name for name in got if not torch.allclose(got[name], wanted[name], atol=1e-5)}
    assert differing == {"entailment.weight", "entailment.bias"}


@pytest.mark.parametrize(
    ("kind", "variant"), [*(("bert", v) for v in Variant if v != "weak-clue"), ("t5", "genmc")]
)
def test_it_fits_a_small_set(build, kind, variant):
    trainee = build(kind, Variant(variant))
    items = [*tiny.CHINESE, tiny.NEGATED] if kind == "bert" else tiny.ENGLISH
    examples = list(map(tiny.example, items))
    optimizer = torch.optim.AdamW(trainee.parameter_groups(8e-3))
    for _ in range(40):
        optimizer.zero_grad()
        trainee(examples)[0].backward()
        optimizer.step()
    reader = GenMCReader(trainee.network, "")
    scores = reader.score([one.prompt for one in examples])
    for example, got in zip(examples, scores, strict=True):
        pick = min if example.negated else max
        assert got.choice.index(pick(got.choice)) == example.contests[0].winner
    if (kind, variant) == ("bert", "genmc"):
        clues = [reader.clue(one.prompt.plan, list) for one in examples[:4]]
        assert clues == ["蜂蜜", "冰塊", "漁港", "師傅"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="int8 needs an x86 CPU")
@pytest.mark.parametrize("kind", tiny.KINDS)
def test_int8_gives_nearly_the_same_loss_and_trains_the_same_parts(build, kind):
    trainee, items = build(kind), tiny.items_for(kind)
    examples = list(map(tiny.example, items))
    exact, parts = trainee(examples)[0].item(), reached(trainee, items)
    quantise_frozen_layers(trainee.network)
    assert 0 < abs(trainee(examples)[0].item() - exact) < 0.03 * exact
    assert reached(trainee, items) == parts
