"""Checks on the values of options."""

from __future__ import annotations

import math
from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"{text} is too small; give {least} or more")
        return int(text)

    return whole_number


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)


def whole_reader(text: str) -> Path:
    from pipeline.readers.bert.folder import SHIPPED_WHOLE

    return SHIPPED_WHOLE if text == "shipped" else Path(text)
