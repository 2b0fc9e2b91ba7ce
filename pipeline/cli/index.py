"""textbook-qa index: build an index, or bring it up to date."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Never

from tqdm import tqdm

from pipeline.cli.info import describe_part
from pipeline.index.build import build_index
from pipeline.index.manifest import read_manifest
from pipeline.index.report import Change, warn_of_omissions
from pipeline.words import Words

_MOST_FILES_LISTED = 40


def configure(parser: argparse.ArgumentParser) -> None:
    for flag, summary in (
        ("--textbooks", "a lesson file or a folder of them"),
        ("--wikipedia", "Parquet, a dump, WikiExtractor's output or JSON Lines, or a folder"),
    ):
        parser.add_argument(
            flag,
            action="extend",
            nargs="+",
            default=[],
            type=Path,
            metavar="PATH",
            help=f"{summary}; may be repeated",
        )
    parser.add_argument("--index", type=Path, required=True, metavar="DIR", help="where to build")
    parser.add_argument(
        "--encoding", metavar="NAME", help="of lessons in text files (default: detected)"
    )
    parser.epilog = (
        "Name all the files of a kind each time: those left out are dropped from the index. "
        "A kind that is not named at all is kept as it is."
    )


def run(arguments: argparse.Namespace) -> None:
    build_and_report(arguments.index, arguments.textbooks, arguments.wikipedia, arguments.encoding)


def progress_bar(**options: Any) -> tqdm[Never]:
    """A log file gets a line now and then, where a terminal gets a moving bar."""
    return tqdm(mininterval=0.2 if sys.stderr.isatty() else 10, miniters=0, **options)


def build_and_report(
    index: Path, textbooks: Sequence[Path], wikipedia: Sequence[Path], encoding: str | None = None
) -> None:
    # A terminal shows each step at once, for the next may be long in coming. A log is spared
    # the progress of a short build.
    is_watched = sys.stderr.isatty()
    style = "[{elapsed}] {desc}"
    with progress_bar(bar_format=style, delay=0 if is_watched else 10, leave=False) as bar:

        def status(step: Words) -> None:
            bar.set_description_str(step, refresh=is_watched)
            bar.update()

        report = build_index(index, textbooks, wikipedia, encoding=encoding, status=status)
    warn_of_omissions(report)
    changed = [file for file in report.files if file.change is not Change.UNCHANGED]
    # A removal may be a slip, so each is named however many files there are.
    for file in changed:
        if len(changed) <= _MOST_FILES_LISTED or file.change is Change.REMOVED:
            print(f"{file.change:<9}{file.passages:>9,} passages  {file.path}")
    for source, part in read_manifest(index).parts.items():
        counts = Counter(file.change for file in report.files if file.source is source)
        changes = ", ".join(f"{count:,} {change}" for change, count in counts.items())
        print(f"{describe_part(source, part)} ({changes or 'kept as it was'})")
