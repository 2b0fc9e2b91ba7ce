"""textbook-qa train"""

from __future__ import annotations

import argparse
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.cli.options import add_exam_options, add_index_options, configuration_from
from pipeline.cli.train_genmc import GENMC_OPTIONS, add_genmc_options, genmc_trainee
from pipeline.cli.values import at_least, positive
from pipeline.engine import Engine
from pipeline.errors import InputError
from pipeline.records import Item
from pipeline.text.folding import fold

if TYPE_CHECKING:
    from pipeline.training.reader.loop import Trainee
    from pipeline.training.reader.sampling import Sampler

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", nargs="+", type=Path, metavar="QUESTIONS", help="exam files with keys")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the model's folder")
    add("--reader", choices=("bert", "genmc"), default="bert")
    add(
        "--model",
        metavar="NAME_OR_DIR",
        help="a base model, a trained reader to continue from, or `shipped`",
    )
    add("--dev", type=Path, metavar="FILE", help="keep the epoch that does best on these")
    add("--epochs", type=positive, default=2, metavar="N", help="may be a fraction (default: 2)")
    add("--learning-rate", type=positive, default=4e-4, metavar="RATE")
    add("--batch-size", type=at_least(1), default=16, metavar="N")
    add("--seed", type=at_least(0), default=0, metavar="N")
    add("--evidence-tokens", type=at_least(1), default=200, metavar="N")
    add("--skip-long", action="store_true", help="leave out questions with more gold evidence")
    add("--layout", choices=("one-pass", "per-option"), help="per-option is the paper's")
    add("--layers", type=at_least(1), metavar="N", help="of a BERT, to keep (10; for genmc, 6)")
    add(
        "--evidence-layers",
        type=at_least(1),
        metavar="N",
        help="of the BERT reader's layers, how many compute the evidence's states (default: 5)",
    )
    add("--int8", action="store_true", help="on an x86 CPU, multiply frozen weights in int8")
    add_genmc_options(parser)
    add_index_options(parser)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    genmc = arguments.reader == "genmc"
    if not genmc and any(option in arguments for option in GENMC_OPTIONS):
        raise InputError("--variant and --generator-weight are GenMC's; add --reader genmc.")
    if genmc and arguments.evidence_layers:
        raise InputError("--evidence-layers is the BERT reader's; leave it out for GenMC.")
    _check_output(arguments.output, genmc)
    engine = Engine(configuration_from(arguments, exams=arguments.questions))
    items = engine.read_exams()
    dev_exams = [arguments.dev] if arguments.dev else []
    dev = Engine(configuration_from(arguments, exams=dev_exams, key=None)).read_exams()

    import torch

    from pipeline.evidence.sources import RetrievedEvidence
    from pipeline.models.loading import shipped_calibration
    from pipeline.readers.torch_int8 import quantise_frozen_layers
    from pipeline.training.reader.loop import Recipe, Run, start_accelerator
    from pipeline.training.reader.sampling import Sampler

    accelerator = start_accelerator(cpu_only=arguments.int8)
    torch.manual_seed(arguments.seed)
    with engine:
        index = engine.index if engine.configuration.names_a_shelf else None
        trainee = genmc_trainee(arguments, items) if genmc else _bert_trainee(arguments)
        if arguments.int8:
            quantise_frozen_layers(trainee)
        retrieved = RetrievedEvidence(index, shipped_calibration().ranking) if index else None
        sampler = Sampler(trainee.room, arguments.evidence_tokens, retrieved)
        items = _usable(_apart_from(dev, items), sampler, "training", arguments.skip_long)
        dev = _usable(dev, sampler, "dev", skip_long=False) if dev else []
        settings = {name: value for name, value in vars(arguments).items() if name != "run"}
        recipe = Recipe(
            arguments.epochs,
            arguments.learning_rate,
            arguments.batch_size,
            arguments.seed,
            context=repr((settings, index and index.fingerprint)),
        )
        progress = Run(accelerator, trainee, sampler, recipe).train(items, dev, arguments.output)
    if accelerator.is_main_process:
        accuracy = f", dev accuracy {max(progress.dev_accuracies):.3f}" if dev else ""
        print(
            f"Trained on {len(items)} questions in {progress.seconds / 60:.1f} min. "
            f"{arguments.output} holds epoch {progress.kept_epoch}{accuracy}."
        )


def _check_output(folder: Path, genmc: bool) -> None:
    from pipeline.readers.bert.folder import holds_only_a_model
    from pipeline.readers.genmc.folder import holds_only_genmc

    if folder.exists() and not (holds_only_genmc if genmc else holds_only_a_model)(folder):
        raise InputError(
            f"{folder} holds something other than a reader of this kind; name a new folder."
        )


def _bert_trainee(arguments: argparse.Namespace) -> Trainee:
    from pipeline.readers.base_model import DEFAULT_BASE
    from pipeline.readers.bert import folder as model_folder
    from pipeline.readers.bert.encoding import Layout
    from pipeline.readers.manifest import is_model_folder
    from pipeline.training.reader.bert import BertTrainee

    name = arguments.model or DEFAULT_BASE
    folder = model_folder.SHIPPED if name == "shipped" else Path(name)
    if is_model_folder(folder):
        if arguments.layers:
            raise InputError(f"{name} is already trained, so --layers cannot change it.")
        model = model_folder.open_model(folder)
        architecture, start = model.architecture, model.adapter
    else:
        base = str(folder.resolve()) if folder.is_dir() else name
        architecture, start = model_folder.Architecture(base), None
    architecture = replace(
        architecture,
        layers=arguments.layers or architecture.layers,
        evidence_layers=arguments.evidence_layers or architecture.evidence_layers,
        layout=Layout(arguments.layout or architecture.layout),
    )
    return BertTrainee(architecture, start)


def _apart_from(dev: Sequence[Item], items: Sequence[Item]) -> list[Item]:
    def wording(item: Item) -> tuple[str, frozenset[str]]:
        question = item.question
        return fold(question.passage + question.stem), frozenset(map(fold, question.options))

    held_out = set(map(wording, dev))
    kept = [item for item in items if wording(item) not in held_out]
    if len(kept) < len(items):
        _log.warning("Left out %d training questions that are in --dev.", len(items) - len(kept))
    return kept


def _usable(items: Sequence[Item], sampler: Sampler, purpose: str, skip_long: bool) -> list[Item]:
    short = [i for i in items if not skip_long or sum(map(len, i.evidence or ())) <= sampler.budget]
    if len(short) < len(items):
        _log.info("Left out %d questions with long evidence.", len(items) - len(short))
    usable = list(filter(sampler.can_learn_from, short))
    if not usable:
        raise InputError(
            f"No {purpose} question is left to use: each needs a key, must fit the reader, and "
            "must not be in both the training and the dev file."
        )
    if len(usable) < len(short):
        _log.warning(
            "Left out %d %s questions that lack a key or are too long.",
            len(short) - len(usable),
            purpose,
        )
    return usable
