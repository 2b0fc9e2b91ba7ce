"""textbook-qa evaluate"""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from pipeline.cli.exam_options import add_exam_options, read_exams
from pipeline.cli.index_options import add_index_options, open_index
from pipeline.cli.output import with_progress
from pipeline.cli.reader_options import add_reader_options, model_from, settings_from
from pipeline.errors import InputError
from pipeline.evaluation.settings import ABLATIONS, Evidence
from pipeline.selection.decision import Method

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
    add_index_options(parser)
    add_reader_options(parser)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from pipeline.answering.answerer import Answerer
    from pipeline.answering.journal import journalled
    from pipeline.evaluation.experiment import SOLE_SOURCE, evaluate
    from pipeline.evaluation.reports.files import METRICS, REPORT, check_folder, write_evaluation
    from pipeline.evaluation.reports.terminal import describe_evaluation
    from pipeline.evaluation.versions import describe_versions
    from pipeline.evidence.sources import RetrievedEvidence

    folder: Path = arguments.output
    check_folder(folder, [arguments.questions, arguments.key])
    items = read_exams([arguments.questions], arguments)
    if not any(item.key and item.key.accepted for item in items):
        raise InputError(
            f"{arguments.questions}: no question has a key to be scored against. "
            "Give --key FILE, or use `textbook-qa answer`."
        )
    methods = list(Method) if arguments.method == "all" else [Method(arguments.method)]
    ablations = [Evidence(name) for name in arguments.also]
    with open_index(arguments) as index:
        for kind, source in SOLE_SOURCE.items():
            if kind in ablations and source not in index.sources:
                raise InputError(
                    f"--also {kind} needs {source} passages, and {index.folder} has none; "
                    "index some, or leave the option out."
                )
        model = model_from(arguments)
        retrieved = RetrievedEvidence(index, model.calibration.ranking)
        with journalled(model.reader, folder / METRICS) as reader:
            answerer = Answerer(reader, retrieved, model.calibration, settings_from(arguments))
            versions = describe_versions(arguments.questions, answerer, index)
            evaluation = evaluate(items, answerer, index, methods, ablations, with_progress)
            write_evaluation(folder, evaluation, versions)
    print(describe_evaluation(evaluation), flush=True)
    _log.info("Open %s for the charts and each question's evidence.", folder / REPORT)
