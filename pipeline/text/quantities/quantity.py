"""A quantity, and whether one bears another out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from pipeline.text.quantities.numerals import last_place


class Dimension(StrEnum):
    """What is measured. Values are in the unit named here."""

    TIME = "year of the Western calendar"
    DAY = "day of the year"
    CLOCK = "hour of the day"
    DURATION = "years"
    AGE = "years of age"
    LENGTH = "metres"
    AREA = "square metres"
    VOLUME = "cubic metres"
    MASS = "kilograms"
    DEGREE = "degrees"
    MONEY = "dollars"
    SHARE = "parts of one"
    MULTIPLE = "times"
    RANK = "place"
    PEOPLE = "people"
    COUNT = "things"
    NUMBER = "no unit"


MOMENTS = (Dimension.TIME, Dimension.DAY, Dimension.CLOCK)


class Bound(Enum):
    EXACT = auto()
    ABOUT = auto()
    JUST_OVER = auto()
    JUST_UNDER = auto()
    OVER = auto()
    AT_LEAST = auto()
    UNDER = auto()
    AT_MOST = auto()


_RISING, _FALLING = (Bound.OVER, Bound.AT_LEAST), (Bound.UNDER, Bound.AT_MOST)
_HAIR = 1e-9
_YEARS_ABOUT = 3
_WIDEST_ROUNDING, _NARROWEST_ROUNDING = 0.12, 0.02


@dataclass(frozen=True, slots=True)
class Quantity:
    dimension: Dimension
    low: float
    high: float
    """The same as `low`, but for a range or a stretch of time such as a century."""
    bound: Bound = Bound.EXACT
    unit: str = ""
    """As written, folded; for a time, its calendar or kind, such as 民国 or 世纪."""
    number: float = 0.0
    """As written, before any conversion."""
    start: int = 0
    end: int = 0

    @property
    def value(self) -> float:
        return (self.low + self.high) / 2

    @property
    def is_open(self) -> bool:
        return self.bound in _RISING or self.bound in _FALLING

    @property
    def allowed(self) -> tuple[float, float]:
        """The least and the greatest value of which these words would be true."""
        low, high = self.low, self.high
        hair = _HAIR * max(abs(low), abs(high))
        if self.bound in _RISING:
            return (high + hair if self.bound is Bound.OVER else low - hair), math.inf
        if self.bound in _FALLING:
            return -math.inf, (low - hair if self.bound is Bound.UNDER else high + hair)
        if self.bound is Bound.EXACT:
            return low - hair, high + hair
        if self.bound is Bound.JUST_OVER:
            return low + hair, high + self._step
        if self.bound is Bound.JUST_UNDER:
            return low - 1.5 * self._rounding, high + hair
        return low - self._rounding, high + self._rounding

    @property
    def _step(self) -> float:
        if self.dimension is Dimension.TIME or not self.number:
            return last_place(self.number or self.low)
        return last_place(self.number) * abs(self.low / self.number)

    @property
    def _rounding(self) -> float:
        if self.dimension is Dimension.TIME and self.unit != AGO:
            return _YEARS_ABOUT
        size = self.number if self.dimension is Dimension.TIME else abs(self.low)
        return min(max(self._step / 2, _NARROWEST_ROUNDING * size), _WIDEST_ROUNDING * size)


AGO, CENTURY, DECADE, PERIOD = "年前", "世纪", "年代", "时期"
"""The units of the times that are no year of a calendar."""


def agreement(claim: Quantity, fact: Quantity) -> float | None:
    """1 for the same value, less for one that the claim only allows, and 0 for a conflict.

    None when the fact is too vague to settle the claim, as a century is for a year.
    """
    if math.isclose(claim.low, fact.low) and math.isclose(claim.high, fact.high):
        return _same_number(claim, fact)
    least, most = claim.allowed
    is_date = claim.dimension in MOMENTS and claim.unit != AGO
    # A text that says 1945年以后 tells of what began then.
    fact_least, fact_most = (fact.low, fact.high) if is_date else fact.allowed
    if most < fact_least or least > fact_most:
        # 六十年代 is of the Republic's calendar or the West's, as its context has it.
        return 0.8 if claim.unit == fact.unit == DECADE and claim.number == fact.number else 0.0
    if claim.is_open and fact.is_open and (is_date or claim.dimension is Dimension.AGE):
        # Two thresholds: 60岁以上 does not repeat 65岁以上, though it takes it in.
        return None if is_date else 0.0
    if least <= fact.low and fact.high <= most:
        if claim.bound is Bound.ABOUT and claim.low == claim.high:
            return 0.9 - 0.2 * abs(claim.value - fact.value) / (most - claim.value)
        return 0.9
    if is_date or claim.is_open or fact.is_open or fact.bound is Bound.JUST_OVER:
        return None
    if claim.low == claim.high and fact.low < fact.high:
        return 0.8 if claim.low in (fact.low, fact.high) else None
    return 0.0


def _same_number(claim: Quantity, fact: Quantity) -> float | None:
    sides = [
        (one.bound in (*_RISING, Bound.JUST_OVER)) - (one.bound in (*_FALLING, Bound.JUST_UNDER))
        for one in (claim, fact)
    ]
    if sides[0] * sides[1] < 0:
        return 0.0
    if claim.bound in (Bound.OVER, Bound.UNDER) and not sides[1]:
        return None if claim.dimension in MOMENTS and claim.bound is Bound.UNDER else 0.0
    return 1.0 if sides[0] == sides[1] else 0.95
