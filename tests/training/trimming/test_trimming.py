"""Trimming, on a small random DeBERTa."""

import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from transformers import DebertaV2ForSequenceClassification

from pipeline.cli import main
from pipeline.errors import InputError
from pipeline.models.loading import load_model
from pipeline.readers.bert.folder import TRIMMING, architecture_for, open_model
from pipeline.readers.bert.onnx_layers import Layers
from pipeline.readers.manifest import CHECKPOINT
from pipeline.training.reader.bert import BertTrainee
from tests.builders import prompt_of
from tests.readers.bert.tiny_deberta import make_tiny_deberta

LETTERS = "山河海湖島村鎮路橋田林港城廟市街"
LAYER = "deberta.encoder.layer"


def text(chance, length):
    return "".join(chance.choices(LETTERS, k=length))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """In the base model's first two layers, the first head and half the neurons add nothing."""
    folder, chance = tmp_path_factory.mktemp("trimming"), random.Random(0)
    base = make_tiny_deberta(folder / "base", LETTERS + "。")
    network = DebertaV2ForSequenceClassification.from_pretrained(base).requires_grad_(False)
    for layer in network.deberta.encoder.layer[:2]:
        layer.attention.output.dense.weight[:, :16] = layer.output.dense.weight[:, ::2] = 0
    # As in a trained model, and not in a random one, far distances are alike.
    distances = network.deberta.encoder.rel_embeddings.weight
    distances[:7], distances[26:] = distances[7].clone(), distances[25].clone()
    network.save_pretrained(base)
    trainee = BertTrainee(replace(architecture_for(str(base)), frozen=0), None)
    for weight in trainee.network.adapter().values():
        weight.data += 0.05 * torch.randn_like(weight)
    for layer in trainee.network.layers[:2]:
        layer.attention.output.dense.lora_A.default.weight.data[:, :16] = 0
        layer.output.dense.lora_A.default.weight.data[:, ::2] = 0
    trainee.save(folder / "whole", {})
    questions = (
        {
            "question": text(chance, 4),
            "options": [text(chance, 3) for _ in range(3)],
            "answer": "A",
            "evidence": [text(chance, 6) + "。"],
        }
        for _ in range(40)
    )
    (folder / "exam.jsonl").write_text("\n".join(map(json.dumps, questions)), encoding="utf-8")
    assert trim(folder, "whole", "trimmed") == 0
    return folder


def trim(folder, whole, output):
    paths = [folder / "exam.jsonl", "--model", folder / whole, "-o", folder / output]
    return main(["trim", *map(str, paths), "--share", "0.51", "--tokens", "3000"])


def logits(model, runtime="torch"):
    chance = random.Random(1)
    prompts = [
        prompt_of(text(chance, 4), [text(chance, 3) for _ in range(3)], text(chance, 6) + "。")
        for _ in range(10)
    ]
    reader = load_model(model=str(model), runtime=runtime).reader
    return np.array([scores.supported for scores in reader.score(prompts)])


def test_the_idle_units_go_and_the_scores_stay(folder):
    kept = load_file(folder / "trimmed" / TRIMMING)
    for depth in (0, 1):
        assert kept[f"{LAYER}.{depth}.attention.output.dense.columns"].tolist() == [*range(16, 32)]
        assert kept[f"{LAYER}.{depth}.output.dense.columns"].tolist() == [*range(1, 32, 2)]
    whole, trimmed = logits(folder / "whole"), logits(folder / "trimmed")
    assert np.std(whole - trimmed) < 0.02 * np.std(whole)


def test_it_keeps_its_own_tables_as_a_trained_reader_does(folder):
    model = load_model(model=str(folder / "trimmed"), runtime="torch")
    assert model.rarity.file.parent == model.precedents.file.parent == folder / "trimmed"


def test_but_for_rounding_the_graph_is_the_trimmed_network(folder, monkeypatch):
    monkeypatch.setattr(Layers, "_in_steps", lambda self, states, *_: states)
    monkeypatch.setattr(Layers, "linear", Layers.exact_linear)
    assert logits(folder / "trimmed", "int8") == pytest.approx(logits(folder / "trimmed"), abs=0.01)


def test_further_training_gives_a_folder_that_stands_alone(folder, tmp_path):
    start = shutil.copytree(folder / "trimmed", tmp_path / "start")
    paths = [folder / "exam.jsonl", "--model", start, "-o", tmp_path / "further"]
    assert main(["train", *map(str, paths), "--epochs", "1", "--learning-rate", "1e-6"]) == 0
    shutil.rmtree(start)
    assert logits(tmp_path / "further") == pytest.approx(logits(folder / "trimmed"), abs=0.01)


def test_a_teacher_draws_a_reader_to_its_own_scores_and_must_be_of_its_shape(folder, tmp_path):
    architecture = open_model(folder / "whole").architecture
    BertTrainee(architecture, None).save(tmp_path / "other", {})
    paths = [folder / "exam.jsonl", "--model", folder / "trimmed", "--teacher", tmp_path / "other"]
    train = ["train", *map(str, paths), "--epochs", "15", "--learning-rate", "0.003", "-o"]
    assert main([*train, str(tmp_path / "taught")]) == 0
    wanted = logits(tmp_path / "other")
    before, after = (logits(model) - wanted for model in (folder / "trimmed", tmp_path / "taught"))
    assert np.abs(after).mean() < np.abs(before).mean() / 2
    assert main([*train, str(tmp_path / "unfit"), "--evidence-layers", "1"]) == 2


def test_a_trimmed_reader_is_not_trimmed_again_and_none_is_replaced(folder, capsys):
    assert trim(folder, "trimmed", "twice") == 2
    assert "Only a whole DeBERTa" in capsys.readouterr().err
    assert trim(folder, "whole", "trimmed") == 2


def test_a_stopped_training_run_is_not_written_over(folder):
    (folder / "stopped").mkdir()
    (folder / "stopped" / CHECKPOINT).touch()
    assert trim(folder, "whole", "stopped") == 2


def test_a_folder_without_its_trimming_is_called_damaged(folder, tmp_path):
    copy = shutil.copytree(folder / "trimmed", tmp_path / "copy")
    (copy / TRIMMING).unlink()
    with pytest.raises(InputError, match="damaged"):
        load_model(model=str(copy))
