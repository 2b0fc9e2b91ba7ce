"""textbook-qa parse: exam files to questions in JSON Lines."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from pipeline.cli.exam_options import add_exam_options, read_exams
from pipeline.cli.output import emit_records
from pipeline.errors import InputError
from pipeline.exams import item_to_json
from pipeline.files import refuse_to_overwrite
from pipeline.planning.negation import is_negated
from pipeline.records import Item, QuestionType


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "exams",
        nargs="+",
        type=Path,
        metavar="EXAM",
        help="txt, Markdown, docx, PDF, HTML, CSV, xlsx, Parquet, JSON, Aiken or GIFT",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="JSON Lines to write (default: stdout)"
    )
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    output = arguments.output
    refuse_to_overwrite(output, [*arguments.exams, arguments.key])
    if output and output.suffix.lower() in {".csv", ".tsv", ".xlsx", ".docx", ".pdf", ".parquet"}:
        raise InputError(f"{output}: parse writes JSON Lines; end the name in .jsonl.")
    items = read_exams(arguments.exams, arguments)
    emit_records((item_to_json(_with_negation(item)) for item in items), output)


def _with_negation(item: Item) -> Item:
    question = item.question
    if question.negated is not None:
        return item
    negated = question.type is not QuestionType.TRUE_FALSE and is_negated(question.stem)
    return replace(item, question=replace(question, negated=negated))
