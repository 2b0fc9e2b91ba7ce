"""textbook-qa train"""

from __future__ import annotations

import argparse
from dataclasses import fields
from pathlib import Path

from pipeline.cli.options import add_exam_options, add_index_options, configuration_from
from pipeline.cli.values import at_least, positive, probability, whole_reader
from pipeline.configuration import CHOICES
from pipeline.engine import Engine
from pipeline.readers.genmc.folder import Variant
from pipeline.training.reader.request import Request

_DEFAULT = Request(output=Path())


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", nargs="+", type=Path, metavar="QUESTIONS", help="exam files with keys")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="a new folder")
    add("--reader", choices=("bert", "genmc"))
    add(
        "--model",
        metavar="NAME_OR_DIR",
        help="a base model, a trained reader to continue from, or `shipped`",
    )
    add(
        "--teacher",
        type=whole_reader,
        metavar="DIR",
        help="the reader that --model was trimmed from, or `shipped`",
    )
    add("--groups", type=Path, nargs="+", metavar="FILE", help="contrast groups to learn from too")
    add("--dev", type=Path, metavar="FILE", help="keep the epoch that does best on these")
    add("--epochs", type=positive, metavar="N", help="may be a fraction (default: %(default)s)")
    add("--learning-rate", type=positive, metavar="RATE")
    add("--batch-size", type=at_least(1), metavar="N")
    add("--seed", type=at_least(0), metavar="N")
    add("--evidence-tokens", type=at_least(1), metavar="N")
    add("--skip-long", action="store_true", help="leave out questions with more gold evidence")
    add("--layout", choices=CHOICES["layout"], help="per-option is the paper's")
    add("--layers", type=at_least(1), metavar="N", help="how many of the base model's to keep")
    add(
        "--evidence-layers",
        type=at_least(1),
        metavar="N",
        help="of the BERT reader's layers, how many compute the evidence's states",
    )
    add("--int8", action="store_true", help="on an x86 CPU, multiply frozen weights in int8")
    add = parser.add_argument_group("with --reader genmc").add_argument
    add(
        "--variant",
        choices=[variant.value for variant in Variant],
        help="GenMC (the default), or one of its paper's comparisons",
    )
    add(
        "--generator-weight",
        type=probability,
        metavar="W",
        help="of the generator's loss beside the reader's, from 0 to 1 (default: 1)",
    )
    add("--generator-only", action="store_true", help="train only the choice of clues")
    add(
        "--answers",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="questions whose answers may be given as clues (default: QUESTIONS)",
    )
    add_index_options(parser)
    add_exam_options(parser)
    parser.set_defaults(**{field.name: getattr(_DEFAULT, field.name) for field in fields(Request)})


def run(arguments: argparse.Namespace) -> None:
    arguments.groups, arguments.answers = tuple(arguments.groups), tuple(arguments.answers)
    request = Request(**{field.name: getattr(arguments, field.name) for field in fields(Request)})
    with Engine(configuration_from(arguments, exams=arguments.questions)) as engine:
        trained = engine.train(request)
    if trained:
        best = "" if trained.dev_accuracy is None else f", dev accuracy {trained.dev_accuracy:.3f}"
        print(
            f"Trained on {trained.exercises} questions in {trained.seconds / 60:.1f} min. "
            f"{request.output} holds epoch {trained.kept_epoch}{best}."
        )
