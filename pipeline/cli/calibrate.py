"""textbook-qa calibrate"""

from __future__ import annotations

import argparse
from pathlib import Path

from pipeline.cli.language_model_options import add_language_model_options
from pipeline.cli.options import (
    add_exam_options,
    add_index_options,
    add_reader_options,
    configuration_from,
)
from pipeline.cli.output import with_progress
from pipeline.configuration import CHOICES
from pipeline.engine import Engine


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", nargs="+", type=Path, metavar="QUESTIONS", help="not used in training")
    add("-o", "--output", type=Path, metavar="FILE", help="default: calibration.json in --model")
    add_index_options(parser)
    add_reader_options(parser, CHOICES["reader"])
    add_language_model_options(parser, calibration=False, escalation=False)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    with Engine(configuration_from(arguments, exams=arguments.questions)) as engine:
        report = engine.calibrate(arguments.output, with_progress)
    print(f"Cross-validated over {report.folds} folds of whole lessons:")
    print(f"{'setting':<12}{'n':>6}{'accuracy':>10}{'ECE':>7}{'confident half':>16}")
    for setting, got in report.figures.items():
        print(
            f"{setting:<12}{got.n:>6}{got.accuracy:>10.3f}"
            f"{got.calibration_error:>7.3f}{got.confident_half:>16.3f}"
        )
    if report.gold_in_top_3 is not None:
        print(f"Gold evidence in the top 3 passages: {report.gold_in_top_3:.3f}")
    print(f"Wrote {report.file}, fitted on all the questions.")
