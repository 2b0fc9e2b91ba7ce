"""textbook-qa ask"""

from __future__ import annotations

import argparse

from pipeline.answering.escalation import raise_failures
from pipeline.cli.options import add_answering_options, configuration_from
from pipeline.engine import Engine
from pipeline.exams.typed import typed_questions
from pipeline.records import Item
from pipeline.reports.answers.terminal import describe


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("question", metavar="QUESTION", help="a stem, a stem with its options, or a statement")
    add("options", nargs="*", metavar="OPTION")
    add("--multiple", action="store_true", help="more than one option may be right")
    add("--encoding", metavar="NAME", help="of textbooks in text files (default: detected)")
    add_answering_options(parser, ("retrieved", "none"))


def run(arguments: argparse.Namespace) -> None:
    questions = typed_questions(arguments.question, arguments.options, multiple=arguments.multiple)
    with Engine(configuration_from(arguments)) as engine:
        answered = engine.answer([Item(question) for question in questions])
    print("\n\n".join(describe(item.question, answer) for item, answer in answered))
    raise_failures(answer for _, answer in answered)
