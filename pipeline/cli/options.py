"""The options that commands share. Each is stored under the name of its configuration field."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from pipeline.cli.language_model_options import add_language_model_options
from pipeline.configuration import CHOICES, LANGUAGE_MODEL, Configuration

_DEFAULT = Configuration()
_SCORING_READERS = tuple(name for name in CHOICES["reader"] if name != LANGUAGE_MODEL)


def configuration_from(arguments: argparse.Namespace, **instead: Any) -> Configuration:
    names = (field.name for field in fields(Configuration))
    given: dict[str, Any] = {
        name: getattr(arguments, name) for name in names if name in arguments
    } | instead
    given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    return Configuration(**given)


def add_exam_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading exam files").add_argument
    add("--key", type=Path, metavar="FILE", help="a second file with the answers")
    add("--encoding", metavar="NAME", help="of text files, such as cp950 (default: detected)")
    add("--strict", action="store_true", help="fail if any question is unsupported or unread")
    add(
        "--first-index",
        type=int,
        choices=(0, 1),
        help="the number of the first option, where answers are numbers (default: detected)",
    )


def add_index_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("where to retrieve from").add_argument
    add("--index", type=Path, metavar="DIR", help="made by `textbook-qa index`")
    for source in ("textbooks", "wikipedia"):
        add(
            f"--{source}",
            type=Path,
            action="append",
            default=[],
            metavar="PATH",
            help="instead of --index: a file or folder, indexed in your cache; may be repeated",
        )


def add_reader_options(
    parser: argparse.ArgumentParser, readers: Sequence[str] = _SCORING_READERS
) -> None:
    add = parser.add_argument_group("the reader").add_argument
    add(
        "--reader",
        choices=readers,
        default=_DEFAULT.reader,
        help="lexical needs no model (default: %(default)s)",
    )
    add("--model", metavar="NAME_OR_DIR", help="a trained reader (default: the shipped one)")
    add("--clues", action="store_true", help="let GenMC widen the search and join in the scores")
    add("--clue-model", metavar="DIR", help="the GenMC for --clues (default: the shipped one)")
    add(
        "--runtime",
        choices=CHOICES["runtime"],
        default=_DEFAULT.runtime,
        help="auto is int8 on the CPU; torch uses a GPU if there is one",
    )
    add(
        "--layout",
        choices=CHOICES["layout"],
        help="per-option is the paper's, and slower (default: the one it was trained with)",
    )
    add(
        "--evidence-tokens",
        type=int,
        default=_DEFAULT.evidence_tokens,
        metavar="N",
        help="the most evidence that it reads for a question (default: %(default)s)",
    )
    add(
        "--min-confidence",
        type=float,
        default=_DEFAULT.min_confidence,
        metavar="P",
        help="abstain below this confidence, from 0 to 1",
    )
    for rule in ("negation", "all-of-the-above", "none-of-the-above"):
        add(
            f"--no-{rule}",
            dest=rule.replace("-", "_"),
            action="store_false",
            help=f"switch the {rule} rule off",
        )


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a .jsonl, .csv, .xlsx or .html file (default: JSON Lines on stdout)",
    )
    parser.add_argument(
        "--language",
        choices=CHOICES["language"],
        help="of the output (default: tables in English; a page has both, and opens in Chinese)",
    )


def add_cluster_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("many cores or machines").add_argument
    add(
        "--cluster",
        metavar="local|ADDRESS",
        help="answer in a process for each core, or on the workers of a Dask scheduler",
    )
    add(
        "--workers",
        type=int,
        metavar="N",
        help="of a local cluster (default: one for each core, as far as memory allows)",
    )


def add_lessons_option(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--lessons", nargs="+", action="extend", default=[], metavar="ID", help=meaning
    )


def add_answering_options(
    parser: argparse.ArgumentParser, evidence: Sequence[str] = CHOICES["evidence"]
) -> None:
    parser.add_argument("--evidence", choices=evidence, default=_DEFAULT.evidence)
    add_lessons_option(parser, "retrieve only from these lessons, named by id or title")
    parser.add_argument(
        "--method",
        choices=CHOICES["method"],
        default=_DEFAULT.method,
        help="one of the paper's six, or ours (the default)",
    )
    add_index_options(parser)
    add_reader_options(parser, CHOICES["reader"])
    add_language_model_options(parser)
