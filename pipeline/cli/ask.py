"""textbook-qa ask"""

from __future__ import annotations

import argparse
from contextlib import ExitStack

from pipeline.cli.answering_options import add_answering_options, index_if_needed, open_answerer
from pipeline.errors import TextbookQAError
from pipeline.records import Flag, Item


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("question", metavar="QUESTION", help="a stem, a stem with its options, or a statement")
    add("options", nargs="*", metavar="OPTION")
    add("--multiple", action="store_true", help="more than one option may be right")
    add_answering_options(parser, ("retrieved", "none"))


def run(arguments: argparse.Namespace) -> None:
    from pipeline.exams.typed import typed_question
    from pipeline.reports.answers.terminal import describe

    question = typed_question(arguments.question, arguments.options, multiple=arguments.multiple)
    with ExitStack() as stack:
        index = index_if_needed(arguments, stack)
        [answer] = open_answerer(arguments, [Item(question)], index, stack, None).answer([question])
    print(describe(question, answer))
    if Flag.READER_FAILED in answer.flags:
        raise TextbookQAError(answer.reason)
