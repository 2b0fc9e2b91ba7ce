"""textbook-qa answer"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pipeline.answering.escalation import raise_failures
from pipeline.cli.options import (
    add_answering_options,
    add_exam_options,
    add_output_options,
    configuration_from,
)
from pipeline.cli.output import emit_records, with_progress
from pipeline.engine import Engine
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.answers.terminal import summarise
from pipeline.reports.presentation import name_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exams", nargs="+", type=Path, metavar="EXAM")
    add_output_options(parser)
    add_answering_options(parser)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    output: Path | None = arguments.output
    with Engine(configuration_from(arguments)) as engine:
        if output:
            engine.check_answer_file(output)  # before the exams are read, which may be slow
        answered = engine.answer(
            engine.read_exams(), output, name=name_of(arguments.exams), progress=with_progress
        )
    if not output:
        emit_records((answer_to_json(*pair) for pair in answered), None)
    print(summarise(answered), file=sys.stdout if output else sys.stderr)
    raise_failures(answer for _, answer in answered)
