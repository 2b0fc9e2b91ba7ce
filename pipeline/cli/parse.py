"""textbook-qa parse: exam files to questions in JSON Lines."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from pipeline.cli.options import add_exam_options, configuration_from
from pipeline.cli.output import emit_records
from pipeline.engine import Engine
from pipeline.errors import InputError
from pipeline.exams import item_to_json
from pipeline.files import refuse_to_overwrite
from pipeline.planning.negation import is_negated
from pipeline.records import Item
from pipeline.words import Words, verbatim


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "exams",
        nargs="+",
        type=Path,
        metavar="EXAM",
        help="a paper (text, Word, PDF, a scan, HTML, slides) or a bank (a table, JSON, Moodle)",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="JSON Lines to write (default: stdout)"
    )
    add_exam_options(parser)


def run(arguments: argparse.Namespace) -> None:
    output, engine = arguments.output, Engine(configuration_from(arguments))
    refuse_to_overwrite(output, engine.inputs)
    if output and output.suffix.lower() not in ("", ".jsonl", ".json", ".ndjson", ".txt"):
        raise InputError(
            Words("Questions are written as JSON Lines.", "題目會寫成 JSON Lines。"),
            verbatim(output),
            Words("End the name in .jsonl.", "副檔名請用 .jsonl。", ("output",)),
        )
    items = engine.read_exams()
    emit_records((item_to_json(_with_negation(item)) for item in items), output)


def _with_negation(item: Item) -> Item:
    question = item.question
    if question.negated is not None:
        return item
    negated = bool(question.options) and is_negated(question.stem)
    return replace(item, question=replace(question, negated=negated))
