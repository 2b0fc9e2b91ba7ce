"""textbook-qa demo"""

from __future__ import annotations

import argparse
from pathlib import Path

from pipeline.cli.options import add_reader_options, configuration_from
from pipeline.cli.output import with_progress
from pipeline.engine import Engine
from pipeline.reports.answers.terminal import Tally, describe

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
    demo = configuration_from(arguments, exams=[EXAM], textbooks=[LESSONS], wikipedia=[ARTICLES])
    with Engine(demo) as engine:
        answered = engine.answer(engine.read_exams(), progress=with_progress)
    for number, (item, answer) in enumerate(answered[: None if arguments.all else _SHOWN], 1):
        print(f"{number}. {describe(item.question, answer)}\n")
    tally = Tally()
    for pair in answered:
        tally.add(*pair)
    print(tally)
    print("The demo's lessons and questions are model-written, so this is no measure of accuracy.")
