"""textbook-qa check"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pipeline.answering.escalation import raise_failures
from pipeline.cli.language_model_options import add_language_model_options
from pipeline.cli.options import (
    add_cluster_options,
    add_exam_options,
    add_index_options,
    add_lessons_option,
    add_output_options,
    add_reader_options,
    configuration_from,
)
from pipeline.cli.output import emit_records, with_progress
from pipeline.configuration import CHOICES
from pipeline.engine import Engine
from pipeline.exams.merging import distinguished, items_of
from pipeline.reports.checks.banks import read_bank
from pipeline.reports.checks.record import check_to_json
from pipeline.reports.checks.terminal import describe_audit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exams", nargs="+", type=Path, metavar="BANK")
    add_output_options(parser)
    parser.add_argument(
        "--previous",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="the old edition, as a file, a folder or an index; may be repeated",
    )
    add_lessons_option(parser, "find the questions that rest on other lessons than these")
    add_index_options(parser)
    add_reader_options(parser, CHOICES["reader"])
    add_language_model_options(parser)
    add_cluster_options(parser)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    output: Path | None = arguments.output
    with Engine(configuration_from(arguments)) as engine:
        if output:
            engine.check_answer_file(output)  # before the banks are read, which may be slow
        exams = distinguished(engine.exams())
        items = items_of(exams)
        banks = [read_bank(exam.path, exam.items, arguments.encoding) for exam in exams if output]
        audit = engine.check(items, output, banks=banks, progress=with_progress)
    language = engine.presentation("").table_language
    if not output:
        emit_records((check_to_json(one, language) for one in audit.by_doubt), None)
    print(describe_audit(audit, language), file=sys.stdout if output else sys.stderr)
    raise_failures(one.answer for one in audit.checked)
