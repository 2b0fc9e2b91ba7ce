"""The paper's variants, trained and scored on ARC-Easy with an equal budget."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from benchmarks.genmc_figures import accuracy, against, sample
from pipeline.answering.answerer import Answerer, Settings
from pipeline.evidence.sources import NoEvidence
from pipeline.files import write_text
from pipeline.models.loading import around, load_model
from pipeline.readers.genmc.folder import Design, Variant, open_trained
from pipeline.readers.genmc.reader import GenMCReader, open_network
from pipeline.readers.manifest import CHECKPOINT, MANIFEST
from pipeline.readers.torch_int8 import quantise_frozen_layers
from pipeline.records import Item
from pipeline.selection.decision import Method
from pipeline.training.reader.genmc import DecodingTrainee
from pipeline.training.reader.loop import Recipe, Run, start_accelerator
from pipeline.training.reader.sampling import Sampler

_BASE = "google/flan-t5-small"
_TEST_BATCH = 32
# The paper's smaller batch, and the weight that its authors' ARC scripts give the generator.
_ARC_BATCH, _ARC_GENERATOR_WEIGHT, _ARC_RATE = 8, 0.5, 5e-4


def arc(options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    train = sample(options.data / "arc-easy" / "train.jsonl", options.train)
    test = sample(options.data / "arc-easy" / "test.jsonl", options.test)
    budget = f"{len(train)}x{options.epochs}{'-int8' if options.int8 else ''}"
    folders = {variant: options.output / f"arc-{budget}" / variant for variant in Variant}
    result = f"test-{len(test)}.json"
    for variant in options.variants:
        folder = folders[variant]
        if (folder / CHECKPOINT).exists() or not (folder / MANIFEST).exists():
            train_on_arc(variant, train, folder, options)
        if not (folder / result).exists():
            write_text(folder / result, json.dumps(test_on_arc(test, folder)))

    done = {
        v: json.loads((f / result).read_text()) for v, f in folders.items() if (f / result).exists()
    }
    print(f"{len(train)} training questions, {options.epochs} epochs, {len(test)} test questions")
    print("| Variant | Accuracy (95%) | Against vanilla | Against weak clue |\n|---|---|---|---|")
    for variant, right in done.items():
        gaps = (against(right, done.get(other)) for other in (Variant.VANILLA, Variant.WEAK_CLUE))
        print(f"| {variant} | {accuracy(right)} | {' | '.join(gaps)} |")


def train_on_arc(
    variant: Variant, items: Sequence[Item], folder: Path, options: argparse.Namespace
) -> None:
    torch.manual_seed(0)
    trainee = DecodingTrainee(Design(_BASE, variant), _ARC_GENERATOR_WEIGHT)
    if options.int8:
        quantise_frozen_layers(trainee.network)
    recipe = Recipe(options.epochs, _ARC_RATE, _ARC_BATCH, seed=0)
    run = Run(
        start_accelerator(cpu_only=True),
        trainee,
        Sampler(trainee.room, 0, load_model("lexical").rarity, None),
        recipe,
    )
    run.train(items, [], folder)


def test_on_arc(items: Sequence[Item], folder: Path) -> list[bool]:
    trained = open_trained(folder)
    reader = GenMCReader(open_network(trained), trained.fingerprint(), _TEST_BATCH)
    answerer = Answerer(around(reader), NoEvidence(), Settings(Method.BERT_MC))
    answers = answerer.answer(item.question for item in items)
    graded = zip(tqdm(items, mininterval=10), answers, strict=True)
    return [bool(item.grade(answer.answer)) for item, answer in graded]
