"""The part of `textbook-qa train` that is GenMC's."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.cli.values import probability
from pipeline.errors import InputError
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.genmc.folder import SHIPPED, Design, Variant, open_trained
from pipeline.readers.manifest import is_model_folder
from pipeline.records import Item

if TYPE_CHECKING:
    from pipeline.training.reader.loop import Trainee

GENMC_OPTIONS = ("variant", "generator_weight")


def add_genmc_options(parser: argparse.ArgumentParser) -> None:
    # Absent unless given, so that giving one to the BERT reader can be refused.
    add = parser.add_argument_group("with --reader genmc").add_argument
    add(
        "--variant",
        choices=[variant.value for variant in Variant],
        default=argparse.SUPPRESS,
        help="GenMC (the default), or one of its paper's comparisons",
    )
    add(
        "--generator-weight",
        type=probability,
        default=argparse.SUPPRESS,
        metavar="W",
        help="of the generator's loss beside the reader's, from 0 to 1 (default: 1)",
    )


def genmc_trainee(arguments: argparse.Namespace, items: Sequence[Item]) -> Trainee:
    from pipeline.readers.genmc.from_bert import BertBackbone
    from pipeline.training.reader.genmc import GenMCTrainee

    name, variant = arguments.model or Design().base, getattr(arguments, "variant", None)
    folder = SHIPPED if name == "shipped" else Path(name)
    start = open_trained(folder) if folder == SHIPPED or is_model_folder(folder) else None
    if start and (arguments.layers or variant not in (None, start.design.variant)):
        raise InputError(f"{name} is already trained, so --layers and --variant cannot change it.")
    design = start.design if start else Design(str(folder.resolve()) if folder.is_dir() else name)
    design = replace(
        design,
        variant=Variant(variant or design.variant),
        layers=arguments.layers or design.layers,
        layout=Layout(arguments.layout or design.layout),
    )
    trainee = GenMCTrainee(design, getattr(arguments, "generator_weight", 1.0))
    needs_bert = arguments.layers or arguments.layout == Layout.ONE_PASS
    if needs_bert and not isinstance(trainee.network.backbone, BertBackbone):
        raise InputError(f"{name} is not a BERT, so leave out --layers and --layout.")
    trainee.check_language(items)
    if start:
        trainee.network.load(start)
    return trainee
