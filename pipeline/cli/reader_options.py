"""The options of every command that runs a reader."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from pipeline.cli.values import at_least, probability
from pipeline.errors import InputError
from pipeline.evidence.excerpts import DEFAULT_BUDGET
from pipeline.planning.plan import Switches

if TYPE_CHECKING:
    from pipeline.answering.answerer import Settings
    from pipeline.models.loading import Model

READERS = ("bert", "genmc", "lexical")


def add_reader_options(parser: argparse.ArgumentParser, readers: tuple[str, ...] = READERS) -> None:
    add = parser.add_argument_group("the reader").add_argument
    add("--reader", choices=readers, default="bert", help="lexical needs no model (default: bert)")
    add("--model", metavar="NAME_OR_DIR", help="a trained reader (default: the shipped one)")
    add("--clues", action="store_true", help="let GenMC widen the search and join in the scores")
    add("--clue-model", metavar="DIR", help="the GenMC for --clues (default: the shipped one)")
    add(
        "--runtime",
        choices=("auto", "int8", "torch"),
        default="auto",
        help="auto is torch on a GPU and int8 on a CPU",
    )
    add(
        "--layout",
        choices=("one-pass", "per-option"),
        help="per-option is the paper's, and slower (default: the one it was trained with)",
    )
    add(
        "--evidence-tokens",
        type=at_least(1),
        default=DEFAULT_BUDGET,
        metavar="N",
        help=f"the most evidence that it reads for a question (default: {DEFAULT_BUDGET})",
    )
    add(
        "--min-confidence",
        type=probability,
        default=0.0,
        metavar="P",
        help="abstain below this confidence, from 0 to 1",
    )
    for rule in ("negation", "all-of-the-above", "none-of-the-above"):
        add(f"--no-{rule}", action="store_true", help=f"switch the {rule} rule off")


def model_from(arguments: argparse.Namespace) -> Model:
    from pipeline.models.loading import load_model, with_clues

    if arguments.clue_model and not arguments.clues:
        raise InputError("--clue-model is used only with --clues; add that.")
    model = load_model(arguments.reader, arguments.model, arguments.runtime, arguments.layout)
    if arguments.clues and (arguments.reader != "genmc" or arguments.clue_model):
        return with_clues(model, arguments.clue_model, arguments.runtime)
    return model


def settings_from(arguments: argparse.Namespace, method: str = "default") -> Settings:
    from pipeline.answering.answerer import Settings
    from pipeline.models.loading import clue_writer
    from pipeline.selection.decision import Method

    switches = Switches(
        negation=not arguments.no_negation,
        all_of_the_above=not arguments.no_all_of_the_above,
        none_of_the_above=not arguments.no_none_of_the_above,
    )
    genmc = arguments.clue_model or (arguments.model if arguments.reader == "genmc" else None)
    clue = clue_writer(genmc, arguments.runtime) if arguments.clues else None
    return Settings(
        Method(method), switches, arguments.evidence_tokens, arguments.min_confidence, clue
    )
