"""The result of a computation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from pipeline.records import Passage

Ground = tuple[Passage, str]

_SURE = 0.5


class Operation(StrEnum):
    MATCH = "match"
    """A quantity among other words was checked. If it holds, the other words may still be false."""
    VALUE = "value"
    """The option is a quantity, and the evidence gives it, perhaps in another unit or calendar."""
    DIFFERENCE = "difference"
    SUM = "sum"
    PRODUCT = "product"
    RATIO = "ratio"
    COUNT = "count"
    COMPARISON = "comparison"
    EXTREME = "extreme"
    ORDER = "order"


@dataclass(frozen=True, slots=True)
class Reckoning:
    holds: bool
    """Whether the candidate is true, before the question's negation."""
    sureness: float
    """From 0 for a guess to 1 for a safe result."""
    operation: Operation
    grounds: tuple[Ground, ...]
    """The sentences used, the deciding one first. Empty if the question holds all that it needs."""

    @property
    def is_sure(self) -> bool:
        """Such a computation knows its sentences better than word overlap does."""
        return self.sureness >= _SURE


def distinct(grounds: Iterable[Ground | None]) -> tuple[Ground, ...]:
    return tuple(dict.fromkeys(ground for ground in grounds if ground))


def ramp(value: float, none: float, full: float) -> float:
    """0 up to `none`, 1 from `full`, and a straight line between."""
    return min(1.0, max(0.0, (value - none) / (full - none)))
