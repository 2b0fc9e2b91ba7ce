"""textbook-qa demo"""

from __future__ import annotations

import argparse
from pathlib import Path

from pipeline.cli.output import with_progress
from pipeline.cli.reader_options import add_reader_options, model_from, settings_from

_PACKAGE = Path(__file__).parents[1]
# Building the package copies the demo's files into it; a checkout has them at the top.
_ROOT = _PACKAGE / "demo" if (_PACKAGE / "demo").is_dir() else _PACKAGE.parent
LESSONS = _ROOT / "corpora" / "demo" / "lessons.jsonl"
ARTICLES = _ROOT / "corpora" / "demo" / "articles.jsonl"
EXAM = _ROOT / "annotations" / "demo.jsonl"
_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"print all, not the first {_SHOWN}")
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from pipeline.answering.answerer import Answerer, reviewed
    from pipeline.evidence.sources import RetrievedEvidence
    from pipeline.exams import read_exam
    from pipeline.index.build import cached_index
    from pipeline.index.opened import Index
    from pipeline.reports.answers.terminal import describe, summarise

    items, model = read_exam(EXAM).items, model_from(arguments)
    with Index(cached_index([LESSONS], [ARTICLES])) as index:
        source = RetrievedEvidence(index, model.calibration.ranking)
        answerer = Answerer(model.reader, source, model.calibration, settings_from(arguments))
        answers = answerer.answer(item.question for item in items)
        answered = list(reviewed(with_progress(items), answers))
    for number, (item, answer) in enumerate(answered[: None if arguments.all else _SHOWN], 1):
        print(f"{number}. {describe(item.question, answer)}\n")
    print(summarise(answered))
    print("The demo's lessons and questions are model-written, so this is no measure of accuracy.")
