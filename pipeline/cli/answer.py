"""textbook-qa answer"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pipeline.answering.escalation import Failures
from pipeline.cli.options import (
    add_answering_options,
    add_cluster_options,
    add_exam_options,
    add_output_options,
    configuration_from,
)
from pipeline.cli.output import emit_records, with_progress
from pipeline.engine import Engine
from pipeline.exams.merging import merged
from pipeline.progress import unwatched
from pipeline.records import Answer, Item
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.answers.terminal import Tally
from pipeline.reports.presentation import name_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exams", nargs="+", type=Path, metavar="EXAM")
    add_output_options(parser)
    add_answering_options(parser)
    add_cluster_options(parser)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    output: Path | None = arguments.output
    tally, failures = Tally(), Failures()

    def receive(item: Item, answer: Answer) -> None:
        tally.add(item, answer)
        failures.add(answer)
        if not output:
            emit_records([answer_to_json(item, answer)], None)

    # A bar would be drawn through the answers.
    progress = unwatched if not output and sys.stdout.isatty() else with_progress
    with Engine(configuration_from(arguments)) as engine:
        if output:
            engine.check_answer_file(output)  # before the exams are read, which may be slow
        items, name = merged(engine.exams()), name_of(arguments.exams)
        engine.answer_each(items, receive, output, name=name, progress=progress)
    print(tally, file=sys.stdout if output else sys.stderr)
    failures.raise_any()
