"""textbook-qa calibrate"""

from __future__ import annotations

import argparse
from pathlib import Path

from pipeline.cli.options import (
    add_exam_options,
    add_index_options,
    add_reader_options,
    configuration_from,
)
from pipeline.engine import Engine
from pipeline.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", nargs="+", type=Path, metavar="QUESTIONS", help="not used in training")
    add("-o", "--output", type=Path, metavar="FILE", help="default: calibration.json in --model")
    add_index_options(parser)
    add_reader_options(parser)
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from pipeline.evidence.sources import NoEvidence
    from pipeline.selection.calibration import CALIBRATION, save_calibration
    from pipeline.training.calibration import study as calibrating

    if not (arguments.output or arguments.model):
        raise InputError("Name the reader to calibrate with --model DIR, or a file with -o.")
    output = arguments.output or Path(arguments.model) / CALIBRATION
    with Engine(configuration_from(arguments, exams=arguments.questions)) as engine:
        items, index = engine.read_exams(), engine.index
        with engine.answerer(NoEvidence(), output) as answerer:
            study = calibrating.Study(answerer, index, items)
            observed = {setting: study.observe(setting) for setting in calibrating.SETTINGS}
            everything = [one for group in observed.values() for one in group]
            save_calibration(output, study.fit(everything))
    by_fold = [study.fit(everything, fold) for fold in range(calibrating.FOLDS)]
    print(f"Cross-validated over {calibrating.FOLDS} folds of whole lessons:")
    print(f"{'setting':<12}{'n':>6}{'accuracy':>10}{'ECE':>7}{'confident half':>16}")
    for setting, group in observed.items():
        if group:
            got = calibrating.Figures.of(study.outcomes(group, by_fold))
            print(
                f"{setting:<12}{got.n:>6}{got.accuracy:>10.3f}"
                f"{got.calibration_error:>7.3f}{got.confident_half:>16.3f}"
            )
    if (found := calibrating.recall(observed[calibrating.RETRIEVED], 3)) is not None:
        print(f"Gold evidence in the top 3 passages: {found:.3f}")
    print(f"Wrote {output}, fitted on all the questions.")
