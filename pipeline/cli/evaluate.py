"""textbook-qa evaluate"""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from pipeline.answering.escalation import raise_failures
from pipeline.cli.language_model_options import add_language_model_options
from pipeline.cli.options import (
    add_exam_options,
    add_index_options,
    add_reader_options,
    configuration_from,
)
from pipeline.cli.output import with_progress
from pipeline.configuration import CHOICES, Study
from pipeline.engine import Engine
from pipeline.evaluation.settings import ABLATIONS
from pipeline.selection.decision import Method
from pipeline.words import Words

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "questions", type=Path, metavar="QUESTIONS", help="with keys and, for GSE1, gold evidence"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="the folder for metrics.json, report.html, the log and the TREC files",
    )
    parser.add_argument(
        "--method",
        choices=[*(method.value for method in Method), "all"],
        default=Method.DEFAULT.value,
        help="one of the paper's six, ours (the default), or all seven from the same scores",
    )
    parser.add_argument(
        "--also",
        choices=[setting.name for setting in ABLATIONS],
        action="append",
        default=[],
        help="one more setting, at the cost of one more reading; may be repeated",
    )
    parser.add_argument(
        "--group-by",
        action="append",
        default=[],
        metavar="FIELD",
        help="also give accuracy for each value of this field, such as lesson; may be repeated",
    )
    parser.add_argument(
        "--trec-run",
        "--run",
        type=Path,
        metavar="FILE",
        help="a TREC run over the index's passages, to use in place of our retrieval",
    )
    add_index_options(parser)
    add_reader_options(parser, CHOICES["reader"])
    add_language_model_options(parser, escalation=False)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from pipeline.evaluation.reports.files import REPORT
    from pipeline.evaluation.reports.terminal import describe_evaluation

    folder, exams = arguments.output, [arguments.questions]
    study = Study(arguments.method == "all", arguments.also, arguments.group_by, arguments.trec_run)
    method = Method.DEFAULT if study.all_methods else arguments.method
    with Engine(configuration_from(arguments, exams=exams, method=method)) as engine:
        evaluation = engine.evaluate(engine.read_exams(), exams, study, folder, with_progress)
    print(describe_evaluation(evaluation), flush=True)
    _log.info(
        Words(
            f"Open {folder / REPORT} for the charts and each question's evidence.",
            f"圖表與每一題的依據請見 {folder / REPORT}。",
        )
    )
    trials = (trial for history in evaluation.histories for trial in history.trials.values())
    raise_failures(outcome.answer for trial in trials for outcome in trial.outcomes.values())
