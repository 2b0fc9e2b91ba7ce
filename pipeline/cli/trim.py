"""textbook-qa trim"""

from __future__ import annotations

import argparse
from dataclasses import fields
from pathlib import Path

from pipeline.cli.options import add_exam_options, add_index_options, configuration_from
from pipeline.cli.values import at_least, probability, whole_reader
from pipeline.engine import Engine
from pipeline.training.trimming.course import Request

_DEFAULT = Request(whole=Path(), output=Path())


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", nargs="+", type=Path, metavar="QUESTIONS", help="like those it will answer")
    add(
        "--model",
        dest="whole",
        type=whole_reader,
        required=True,
        metavar="DIR",
        help="a trained reader, or `shipped` for the shipped one before its trimming",
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="a new folder")
    add("--groups", type=Path, nargs="+", metavar="FILE", help="contrast groups to read too")
    add("--share", type=probability, help="of the layers' work to keep (default: %(default)s)")
    add("--tokens", type=at_least(1), metavar="N", help="how many to read (default: %(default)s)")
    add_index_options(parser)
    add_exam_options(parser)
    parser.set_defaults(**{field.name: getattr(_DEFAULT, field.name) for field in fields(Request)})


def run(arguments: argparse.Namespace) -> None:
    request = Request(**{field.name: getattr(arguments, field.name) for field in fields(Request)})
    with Engine(configuration_from(arguments, exams=arguments.questions)) as engine:
        engine.trim(request)
    print(f"{request.output} holds the trimmed reader. Train it further, and then calibrate it.")
