import re
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForSeq2SeqLM

from pipeline.errors import InputError
from pipeline.readers.base import Scores, Unread
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.genmc import folder
from pipeline.readers.genmc.backbone import ended_at_a_repeat
from pipeline.readers.genmc.decoding import DecodingGenMC
from pipeline.readers.genmc.folder import Design, Variant, open_trained, save_trained
from pipeline.readers.genmc.reader import GenMCReader, open_network
from tests.readers.genmc import tiny


@pytest.fixture
def build(tmp_path_factory):
    def network(kind, variant=Variant.GENMC, **design):
        base = tiny.backbone(kind, tmp_path_factory.getbasetemp())
        torch.manual_seed(1)
        return DecodingGenMC(Design(base, variant, **design))

    return network


def score(network, *items):
    return GenMCReader(network, "").score(list(map(tiny.prompt, items)))


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("kind", tiny.KINDS)
def test_batching_and_padding_change_no_score(build, kind, variant):
    network, items = build(kind, variant), tiny.items_for(kind)
    for item, batched in zip(items, score(network, *items), strict=True):
        [alone] = score(network, item)
        assert len(set(alone.choice)) == len(item.question.options)
        assert batched.choice == pytest.approx(alone.choice, abs=1e-4)
        assert batched.entailment == pytest.approx(alone.entailment, abs=1e-4)


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_a_batch_in_training_decodes_as_each_question_does_alone(build, kind):
    network, stems = build(kind), [item.question.stem for item in tiny.items_for(kind)]
    for stem, batched in zip(stems, network.write_clues(stems)[1], strict=True):
        _, [alone] = network.write_clues([stem])
        assert batched.tokens == alone.tokens
        assert torch.allclose(batched.states, alone.states, atol=1e-4)


@given(st.text("abc", max_size=12))
def test_a_clue_is_what_was_written_before_its_first_repeat(text):
    written = []
    for letter in text:
        if (written := ended_at_a_repeat([*written, letter], "."))[-1] == ".":
            break
    clue, repeats = "".join(written), re.compile(r"(.+)\1").search
    assert not repeats(clue) and text.startswith(clue.rstrip("."))
    assert clue.endswith(".") == bool(repeats(text))


@pytest.mark.parametrize(
    ("kind", "layout"), [("t5", Layout.PER_OPTION), *(("bert", layout) for layout in Layout)]
)
def test_a_longer_rival_changes_no_score(build, kind, layout):
    network, item = build(kind, layout=layout), tiny.items_for(kind)[0]
    options = item.question.options
    longer = replace(item, question=replace(item.question, options=(options[2] * 5, *options)))
    before, after = score(network, item, longer)
    assert after.choice[1:] == pytest.approx(before.choice, abs=1e-4)


@pytest.mark.parametrize("kind", ["t5", "bart"])
def test_cached_decoding_matches_the_pretrained_model(build, kind):
    network = build(kind)
    backbone, stem = network.backbone, tiny.ENGLISH[0].question.stem
    questions, [clue] = network.write_clues([stem])
    reference = AutoModelForSeq2SeqLM.from_pretrained(network.design.base)(
        input_ids=torch.tensor([backbone.vocabulary.frame(backbone.vocabulary.ids(stem))]),
        decoder_input_ids=torch.tensor([backbone.lead + clue.tokens[:-1]]),
    ).logits[0, len(backbone.lead) - 1 :]
    # The closing token may stand where a repeat began.
    assert reference.argmax(dim=1).tolist()[:-1] == clue.tokens[:-1] != []
    assert torch.allclose(backbone.logits(clue.states), reference, atol=1e-4)
    assert torch.allclose(
        backbone.forced_logits(questions, [clue.tokens[:-1]]), reference, atol=1e-4
    )


def test_the_decoder_made_from_bert_is_causal_and_tied(build):
    network = build("bert")
    backbone = network.backbone
    questions, [clue] = network.write_clues(["誰烤麵包？"])
    forced = backbone.forced_logits(questions, [clue.tokens[:-1]])
    assert torch.allclose(backbone.logits(clue.states), forced, atol=1e-4)
    assert backbone.head.weight is backbone.encoder.bert.embeddings.word_embeddings.weight


@pytest.mark.parametrize("variant", [Variant.GENMC, Variant.VANILLA, Variant.TOKEN_CLUE])
@pytest.mark.parametrize("kind", tiny.KINDS)
def test_both_ends_of_all_the_evidence_that_room_allows_are_read(build, kind, variant):
    network, item = build(kind, variant), tiny.items_for(kind)[1]
    room = network.room(item.question.stem, item.question.options)
    filler, other = ("x", "y") if kind == "t5" else ("山", "火")
    texts = [filler * room, other + filler * (room - 1), filler * (room - 1) + other]
    scores = score(network, *(replace(item, evidence=(text,)) for text in texts))
    assert len({one.choice for one in scores}) == 3
    assert network.room(filler * 600, item.question.options) < 0


def test_english_keeps_its_case_and_typed_special_tokens_are_text(build):
    words = build("bart").backbone.vocabulary
    assert words.text(words.ids("CO is not Co, x² </s>")) == "CO is not Co, x² </s>"
    assert words.ids("臺灣") == words.ids("台湾")


def test_a_question_in_an_unknown_script_is_not_guessed(build):
    chinese, english = score(build("t5"), tiny.CHINESE[0], tiny.ENGLISH[0])
    assert isinstance(chinese, Unread) and "cannot represent" in chinese.reason
    assert isinstance(english, Scores)


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_a_saved_model_is_rebuilt_from_small_files(build, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_LARGEST_PART", 20_000)
    network = build(kind)
    save_trained(tmp_path, network.design, network.trained_weights(), {})
    for weight in network.trained_weights().values():
        weight.data = (weight + torch.randn_like(weight) / 20).half().float().detach()
    save_trained(tmp_path, network.design, network.trained_weights(), {})
    trained = open_trained(tmp_path)
    assert len(trained.parts) == len(list(tmp_path.glob("*.safetensors"))) > 1
    rebuilt = open_network(trained)
    [before], [after] = (score(one, tiny.items_for(kind)[0]) for one in (network, rebuilt))
    assert after.choice == pytest.approx(before.choice, abs=1e-4)
    (tmp_path / trained.parts[0]).write_bytes(b"cut short")
    with pytest.raises(InputError, match="missing or damaged"):
        rebuilt.load(trained)
