import random

import pytest
import torch

from pipeline.models.loading import load_model
from pipeline.readers.genmc.folder import Design, Generator, Variant
from pipeline.training.reader.genmc import ChoosingTrainee
from pipeline.training.reader.pairs import pair_of
from pipeline.training.reader.sampling import Sampler
from tests.readers.genmc import tiny

BAKER = tiny.item("誰在夜裡工作？", "機師|師傅", "B", "烤麵包的師傅和獸醫在夜裡工作。")


@pytest.fixture
def build(tmp_path_factory):
    def trainee(variant=Variant.GENMC, **settings):
        base = tiny.backbone("bert", tmp_path_factory.getbasetemp())
        torch.manual_seed(1)
        return ChoosingTrainee(Design(base, variant, generator=Generator.TERMS), **settings)

    return trainee


def examples(trainee, *items):
    sampler = trainee.offering_terms(Sampler(trainee.room, 100, load_model("lexical").rarity, None))
    return [one for item in items for one in sampler.for_training(item, random.Random(0))]


def reached(trainee, *items):
    trainee(examples(trainee, *items))[0].backward()
    weights = trainee.network.trained_weights()
    return {name.split(".")[0] for name, weight in weights.items() if weight.grad.any()}


def test_each_loss_reaches_its_own_parts(build):
    reader = {"encoder", "fusion", "dual_attention", "hidden", "choice", "entailment"}
    assert reached(build(generator_only=True), BAKER) == {"encoder", "weighing"}
    assert reached(build(Variant.WEAK_CLUE), BAKER) == reader
    assert reached(build(), BAKER) == reader | {"weighing"}


def test_the_key_is_never_put_among_the_terms(build):
    trainee, item = build(generator_only=True), tiny.CHINESE[1]
    trainee.remember([item, tiny.item("哪個很熱？", "冰塊|火", "B")])
    [example] = examples(trainee, item)
    assert (example.answer, [term.text for term in example.terms]) == ("冰塊", ["火"])
    assert reached(trainee, item) == set()


def test_the_generator_learns_to_overrule_its_priors(build):
    trainee = build(generator_only=True)
    [example] = examples(trainee, BAKER)

    def chosen():
        [chances] = trainee.network.weigh([(example.prompt.plan, example.terms)])
        return example.terms[chances.argmax()].text

    assert chosen() != "師傅"
    optimizer = torch.optim.AdamW(trainee.parameter_groups(8e-3))
    for _ in range(20):
        optimizer.zero_grad()
        trainee([example])[0].backward()
        optimizer.step()
    assert chosen() == "師傅"


def test_false_and_empty_keys_make_no_pair():
    assert pair_of(BAKER) == ("誰在夜裡工作？", "師傅")
    assert pair_of(tiny.NEGATED) is pair_of(tiny.ALL_RIGHT) is None
