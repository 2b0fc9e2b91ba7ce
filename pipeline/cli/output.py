"""What the commands share in showing results and progress."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from pipeline.files import json_lines, write_pieces
from pipeline.words import Words

T = TypeVar("T")


def emit_records(records: Iterable[object], output: Path | None) -> None:
    """As JSON Lines, to the file or else to stdout."""
    if output:
        write_pieces(output, json_lines(records))
    else:
        sys.stdout.writelines(json_lines(records))


def with_progress(things: Sequence[T], step: Words, unit: str = "question") -> Iterable[T]:
    from tqdm import tqdm

    # A log file gets a line now and then, where a terminal gets a moving bar.
    return tqdm(things, step, unit=unit, mininterval=0.2 if sys.stderr.isatty() else 10)
