"""GenMC's accuracy: python -m benchmarks.genmc DATA arc|ssqa.

`arc` trains and scores the paper's five variants on ARC-Easy. `ssqa` scores a trained Chinese
GenMC on SSQA dev, alone and as an enhancer. Either part resumes when its command is repeated.
"""

from __future__ import annotations

import argparse
import json
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from tqdm import tqdm

from benchmarks.remembering import Remembering
from pipeline.answering.answerer import Answerer, Settings
from pipeline.answering.journal import journalled
from pipeline.errors import TextbookQAError
from pipeline.evaluation.statistics import paired_test, share
from pipeline.evidence.sources import CluedEvidence, GoldEvidence, NoEvidence, RetrievedEvidence
from pipeline.exams import read_exam
from pipeline.files import write_text
from pipeline.index.opened import Index
from pipeline.models.loading import around, load_model
from pipeline.readers.base import Reader
from pipeline.readers.genmc.enhancer import EnhancedReader
from pipeline.readers.genmc.folder import Design, Variant, open_trained
from pipeline.readers.genmc.network import GenMC
from pipeline.readers.genmc.reader import GenMCReader
from pipeline.readers.manifest import CHECKPOINT, MANIFEST
from pipeline.readers.torch_int8 import quantise_frozen_layers
from pipeline.records import Item
from pipeline.selection.decision import Method
from pipeline.training.reader.genmc import GenMCTrainee
from pipeline.training.reader.loop import Recipe, Run, start_accelerator
from pipeline.training.reader.sampling import Sampler

_BATCH = 16
# The paper's smaller batch, and the weight that its authors' ARC scripts give the generator.
_ARC_BATCH, _ARC_GENERATOR_WEIGHT, _ARC_RATE = 8, 0.5, 5e-4


def sample(file: Path, size: int | None) -> list[Item]:
    """A smaller sample is the start of a larger one."""
    items = read_exam(file).items
    return random.Random(0).sample(items, len(items))[:size]


def accuracy(right: Sequence[bool]) -> str:
    got = share(right)
    return f"{got.value:.1%} ({got.low:.1%} to {got.high:.1%})"


def against(right: Sequence[bool], baseline: Sequence[bool] | None) -> str:
    if baseline is None or right is baseline:
        return ""
    test = paired_test(right, baseline)
    gap = test.difference
    chance = "< 0.001" if test.p_value < 0.001 else f"= {test.p_value:.3f}"
    return f"{gap.value:+.1%} ({gap.low:+.1%} to {gap.high:+.1%}), p {chance}"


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
    print("| Variant | Accuracy (95%) | Against vanilla | Training, s |\n|---|---|---|---|")
    for variant, right in done.items():
        seconds = json.loads((folders[variant] / MANIFEST).read_text())["training"]["seconds"]
        gap = against(right, done.get(Variant.VANILLA))
        print(f"| {variant} | {accuracy(right)} | {gap} | {seconds:.0f} |")


def train_on_arc(
    variant: Variant, items: Sequence[Item], folder: Path, options: argparse.Namespace
) -> None:
    torch.manual_seed(0)
    trainee = GenMCTrainee(Design("google-t5/t5-small", variant), _ARC_GENERATOR_WEIGHT)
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
    network = GenMC(trained.design)
    network.load(trained)
    network.merge_adapters()
    reader = GenMCReader(network, trained.fingerprint(), 2 * _BATCH)
    answerer = Answerer(around(reader), NoEvidence(), Settings(Method.BERT_MC))
    answers = answerer.answer(item.question for item in items)
    graded = zip(tqdm(items, mininterval=10), answers, strict=True)
    return [bool(item.grade(answer.answer)) for item, answer in graded]


def ssqa(options: argparse.Namespace) -> None:
    items = sample(options.data / "ssqa" / "dev.jsonl", options.test)
    bert_model, genmc_model = load_model(), load_model("genmc", options.model)
    clues: dict[str, str] = {}
    with (
        Index(options.index) as index,
        journalled(bert_model.reader, options.output / "ssqa-bert") as bert_journal,
        journalled(genmc_model.reader, options.output / "ssqa-genmc") as genmc_journal,
    ):
        bert, genmc = Remembering(bert_journal, _BATCH), Remembering(genmc_journal, _BATCH)
        settings = Settings(evidence_tokens=options.evidence_tokens)
        retrieved = RetrievedEvidence(index, bert_model.rarity, bert_model.calibration.ranking)
        # The GenMC row comes first and leaves its clues, so none is generated again to search.
        widened = CluedEvidence(retrieved, lambda plan: clues[plan.question.id])
        rows: list[tuple[str, Reader, bool]] = [
            ("BERT-MC", bert, False),
            ("GenMC", genmc, False),
            ("BERT-MC, scores joined", EnhancedReader(bert, genmc), False),
            ("BERT-MC, `--clues`", EnhancedReader(bert, genmc), True),
        ]
        print("| Setting | n | Reader | Method | Accuracy (95%) | Against BERT-MC |")
        print("|---|---|---|---|---|---|")
        for setting, chosen, source in (
            ("GSE1", [item for item in items if item.evidence], GoldEvidence(items)),
            ("LSE", items, retrieved),
        ):
            baselines: dict[Method, list[bool]] = {}
            for name, reader, clued in rows:
                model = replace(genmc_model if reader is genmc else bert_model, reader=reader)
                found = widened if clued and source is retrieved else source
                answerer = Answerer(model, found, settings)
                reading = answerer.read(item.question for item in chosen)
                readings = list(tqdm(reading, name, len(chosen), mininterval=10))
                for method in (Method.JJS, Method.DEFAULT):
                    answers = [answerer.decide(one, method) for one in readings]
                    right = [bool(i.grade(a.answer)) for i, a in zip(chosen, answers, strict=True)]
                    figures = (
                        f"{accuracy(right)} | {against(right, baselines.setdefault(method, right))}"
                    )
                    print(
                        f"| {setting} | {len(right)} | {name} | {method} | {figures} |", flush=True
                    )
                if reader is genmc:
                    clues.update((answer.id, answer.clue) for answer in answers)
    for name, memory in (("BERT-MC", bert), ("GenMC", genmc)):
        print(f"\n{name} scored {len(memory.results)} prompts in {memory.seconds:.0f} CPU-seconds.")
    print_clues(items[:10], clues)


def print_clues(items: Sequence[Item], clues: dict[str, str]) -> None:
    print("\n| Id | Question | Key | Clue |\n|---|---|---|---|")
    for item in items:
        question = item.question
        keyed = zip("ABCDE", question.options, strict=False)
        key = "、".join(option for letter, option in keyed if item.grade(letter))
        print(f"| {question.id} | {question.stem} | {key} | {clues[question.id]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds arc-easy/ and ssqa/")
    add("part", choices=("arc", "ssqa"))
    add("-o", "--output", type=Path, default=Path("results/genmc"), metavar="DIR")
    add("--test", type=int, metavar="N", help="score a seeded sample (default: every question)")
    add = parser.add_argument_group("arc, on one thread").add_argument
    add("--train", type=int, metavar="N", help="train on a seeded sample")
    add("--epochs", type=int, default=1, metavar="N")
    add("--int8", action="store_true", help="train with the frozen weights in int8")
    add("--variants", nargs="*", type=Variant, choices=list(Variant), default=list(Variant))
    add = parser.add_argument_group("ssqa").add_argument
    add("--model", metavar="DIR", help="a trained GenMC (default: the shipped one)")
    add("--index", type=Path, default=Path("indexes/ssqa"), metavar="DIR")
    add("--evidence-tokens", type=int, default=Settings().evidence_tokens, metavar="N")
    options = parser.parse_args()
    try:
        (arc if options.part == "arc" else ssqa)(options)
    except TextbookQAError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
