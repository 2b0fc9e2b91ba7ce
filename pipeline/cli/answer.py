"""textbook-qa answer"""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.cli.answering_options import add_answering_options, index_if_needed, open_answerer
from pipeline.cli.exam_options import add_exam_options, read_exams
from pipeline.cli.output import emit_records, with_progress
from pipeline.errors import TextbookQAError
from pipeline.files import refuse_to_overwrite
from pipeline.records import Answer, Flag, Item

if TYPE_CHECKING:
    from pipeline.index.opened import Index
    from pipeline.reports.answers.page import Lessons


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exams", nargs="+", type=Path, metavar="EXAM")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a .jsonl, .csv, .xlsx or .html file (default: JSON Lines on stdout)",
    )
    add_answering_options(parser, ("retrieved", "gold", "none"))
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from pipeline.answering.answerer import reviewed
    from pipeline.reports.answers.files import check_output, write_answers
    from pipeline.reports.answers.record import answer_to_json
    from pipeline.reports.answers.terminal import summarise

    output: Path | None = arguments.output
    if output:
        check_output(output)
    refuse_to_overwrite(output, [*arguments.exams, arguments.key])
    items = read_exams(arguments.exams, arguments)
    with ExitStack() as stack:
        index = index_if_needed(arguments, stack)
        answerer = open_answerer(arguments, items, index, stack, output)
        answers = answerer.answer([item.question for item in items])
        answered = list(reviewed(with_progress(items), answers))
        if output:
            write_answers(output, answered, lessons=_lessons(output, answered, index))
    if not output:
        emit_records((answer_to_json(*pair) for pair in answered), None)
    print(summarise(answered), file=sys.stdout if output else sys.stderr)
    failures = [answer.reason for _, answer in answered if Flag.READER_FAILED in answer.flags]
    if failures:
        raise TextbookQAError(
            f"{len(failures)} questions are flagged {Flag.READER_FAILED}. {failures[0]} "
            "Run the same command again to retry them."
        )


def _lessons(output: Path, answered: list[tuple[Item, Answer]], index: Index | None) -> Lessons:
    if index is None or output.suffix.lower() != ".html":
        return {}
    from pipeline.reports.answers.page import lessons_around

    whole = cache(index.passages)
    return lessons_around(answered, lambda passage: whole(passage.source, passage.document))
