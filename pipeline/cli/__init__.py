"""The textbook-qa command. Each subcommand is a module with `configure` and `run`."""

from __future__ import annotations

import argparse
import io
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from pipeline import __version__
from pipeline.cli.allocator import share_one_heap
from pipeline.cli.wording import WordingFormatter, worded
from pipeline.errors import InputError, TextbookQAError, from_the_system

COMMANDS = {
    "demo": "index the demo corpus and answer the demo exam",
    "parse": "read exam files into JSON Lines, and account for every question",
    "index": "build or update an index of textbooks and Wikipedia",
    "info": "show what an index contains",
    "search": "search an index",
    "wikipedia": "download the whole Chinese Wikipedia and index it",
    "fetch": "download the Wikipedia articles that bear on lessons, questions or titles",
    "answer": "answer exam files, with evidence",
    "check": "audit a bank's keys and questions against the textbook, or its new edition",
    "ask": "answer one question typed on the command line",
    "evaluate": "compare gold with retrieved evidence, and the paper's methods",
    "doccano": "export questions for annotation, or import gold evidence",
    "train": "train a reader",
    "trim": "make a trained reader faster, by taking out what it needs least",
    "calibrate": "fit a trained reader's blend and confidence",
    "serve": "open the local web page",
}


def main(argv: Sequence[str] | None = None) -> int:
    share_one_heap()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        with _logging_to_stderr(arguments):
            arguments.run(arguments)
        sys.stdout.flush()
    except TextbookQAError as error:
        print(f"error: {worded(error.words, arguments)}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:
        # The reader of our output, such as `head`, has had enough; Python would complain at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"error: {from_the_system(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="textbook-qa",
        description="Answer Chinese social-studies exams from textbooks and Wikipedia.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Only the chosen command is imported, which keeps start-up short.
        if argv[:1] == [name]:
            module = import_module(f"pipeline.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run, command=name)
    return parser.parse_args(argv)


@contextmanager
def _logging_to_stderr(arguments: argparse.Namespace) -> Iterator[None]:
    logger, handler = logging.getLogger("pipeline"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(WordingFormatter(arguments))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False  # a library may have given the root logger a handler too
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = True
