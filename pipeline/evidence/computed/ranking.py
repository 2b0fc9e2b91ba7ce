"""Which of two things comes first on a scale: by their dates or sizes, or by how they are told."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.evidence.computed.clauses import reach
from pipeline.evidence.computed.facts import Digest
from pipeline.evidence.computed.implied import EACH, LISTED
from pipeline.evidence.computed.narration import told_before
from pipeline.evidence.computed.places import Place, locate
from pipeline.evidence.computed.reckoning import Ground, distinct, ramp
from pipeline.evidence.computed.scales import Scale
from pipeline.text.quantities.quantity import PERIOD, Bound, Dimension, Quantity
from pipeline.text.quantities.reading import quantities, without

_LEAST_CLOSENESS = 0.5


@dataclass(frozen=True, slots=True)
class Measure:
    quantity: Quantity
    sureness: float
    ground: Ground | None


class Ranking:
    def __init__(
        self, things: Sequence[str], topic: str, scale: Scale, digest: Digest, faith: float = 1.0
    ) -> None:
        """`faith` is how far the way that things are told counts, beside their dates and sizes."""
        self._scale, self._faith = scale, faith
        self._places = locate(things, topic, digest)
        by_dimension = [
            [_measure(*pair, dimension) for pair in zip(things, self._places, strict=True)]
            for dimension in scale.dimensions
        ]
        self.measures: list[Measure | None] = max(
            by_dimension, key=_worth, default=[None] * len(things)
        )

    def leads(self, first: int, second: int) -> float:
        """From 1, if `first` is surely nearer the end that the scale's word names, to -1."""
        lower = self._measured_lower(first, second)
        if self._places[first] and self._places[second]:
            a, b = self._places[first][0], self._places[second][0]
            told = told_before(a, b, self._scale) * ramp(min(a.match, b.match), 0.15, 0.7)
            told *= self._faith
            if lower * told > 0:
                lower += told * (1 - abs(lower))
            elif abs(told) > 1.3 * abs(lower):
                lower += told
        return lower if self._scale.rising else -lower

    def is_outdone(self) -> bool:
        """Whether the things' paragraphs give a value that comes before all of theirs."""
        measured = [measure.quantity for measure in self.measures if measure]
        sign = 1 if self._scale.rising else -1
        return any(
            all(sign * (own.value - other.value) > 0 for own in measured)
            for places in self._places
            for place in places[:1]
            for clause in place.paragraph.clauses
            for other in clause.quantities
            if measured and other.dimension is measured[0].dimension
        )

    def grounds(self, order: Sequence[int]) -> tuple[Ground, ...]:
        return distinct(self._ground(at) for at in order)

    def _ground(self, at: int) -> Ground | None:
        if measure := self.measures[at]:
            return measure.ground
        return self._places[at][0].ground if self._places[at] else None

    def _measured_lower(self, first: int, second: int) -> float:
        a, b = self.measures[first], self.measures[second]
        if a is None or b is None:
            return 0.0
        (low, high), (other_low, other_high) = _extent(a.quantity), _extent(b.quantity)
        shift = (other_low - low) + (other_high - high)
        if not shift:
            return 0.0
        apart = high <= other_low or other_high <= low
        nested = (low - other_low) * (high - other_high) <= 0
        return (
            min(a.sureness, b.sureness)
            * (1 if apart else 0.15 if nested else 0.7)
            * shift
            / abs(shift)
        )


def _extent(quantity: Quantity) -> tuple[float, float]:
    """1945年以后 follows 1945年, and 一百多 exceeds 一百."""
    nudge = 1e-6 * abs(quantity.low)
    if quantity.bound in (Bound.UNDER, Bound.AT_MOST, Bound.JUST_UNDER):
        return quantity.low - nudge, quantity.low - nudge
    if quantity.bound in (Bound.OVER, Bound.AT_LEAST, Bound.JUST_OVER):
        return quantity.low + nudge, quantity.high + nudge
    return quantity.low, quantity.high


def _worth(measures: Sequence[Measure | None]) -> float:
    """A dimension serves as far as it gives the things different values."""
    return sum({m.quantity.value: m.sureness for m in measures if m}.values())


def _measure(thing: str, places: Sequence[Place], dimension: Dimension) -> Measure | None:
    found = []
    for own in quantities(thing):
        if own.dimension is dimension:
            is_all = len(re.findall(r"\w", without(thing, [own]))) <= 2
            found.append(Measure(own, 1.0 if is_all or own.unit != PERIOD else 0.6, None))
    for place in places:
        clauses = place.paragraph.clauses
        found_here = ramp(place.match, 0.1, 0.6) * (place.score / places[0].score) ** 3
        for at, clause in enumerate(clauses):
            for quantity in clause.quantities:
                if quantity.dimension is not dimension or quantity.unit in (LISTED, EACH):
                    continue
                closeness = dict(reach(clauses, at, quantity)).get(place.index, 0.0)
                if closeness >= _LEAST_CLOSENESS:
                    sureness = found_here * closeness * (0.65 if quantity.unit == PERIOD else 1)
                    found.append(Measure(quantity, sureness, place.ground))
    return max(found, key=lambda measure: measure.sureness, default=None)
