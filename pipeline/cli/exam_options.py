"""The options of every command that reads exam files."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.errors import InputError
from pipeline.exams import Exam, read_exam
from pipeline.records import Item

logger = logging.getLogger(__name__)


def add_exam_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading exam files")
    group.add_argument("--key", type=Path, metavar="FILE", help="a second file with the answers")
    group.add_argument(
        "--encoding", metavar="NAME", help="of text files, such as cp950 (default: detected)"
    )
    group.add_argument(
        "--strict", action="store_true", help="fail if any question is unsupported or unread"
    )
    group.add_argument(
        "--first-index",
        type=int,
        choices=(0, 1),
        help="the number of the first option, where answers are numbers (default: detected)",
    )


def read_exams(paths: Sequence[Path], arguments: argparse.Namespace) -> list[Item]:
    """Every file's questions. If two files share an id, all ids get their file's name in front."""
    if arguments.key and len(paths) > 1:
        raise InputError(
            f"--key {arguments.key} can serve one exam, and {len(paths)} were given; "
            "run the command once for each."
        )
    exams = []
    for path in paths:
        exam = read_exam(
            Path(path),
            key=arguments.key,
            encoding=arguments.encoding,
            first_index=arguments.first_index,
            strict=arguments.strict,
        )
        logger.log(logging.WARNING if exam.problems else logging.INFO, "%s", exam.summary())
        exams.append(exam)
    items = [item for exam in exams for item in exam.items]
    if len({item.question.id for item in items}) == len(items):
        return items
    return [
        replace(item, question=replace(item.question, id=f"{name}:{item.question.id}"))
        for name, exam in zip(_distinct_names(exams), exams, strict=True)
        for item in exam.items
    ]


def _distinct_names(exams: Sequence[Exam]) -> list[str]:
    for names in ([exam.path.stem for exam in exams], [exam.path.name for exam in exams]):
        if len(set(names)) == len(names):
            return names
    return [f"{exam.path.stem}~{number}" for number, exam in enumerate(exams, 1)]
