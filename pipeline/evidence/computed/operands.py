"""The quantities that a computation may use, and how a result made from them is scored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from pipeline.evidence.computed.facts import Digest, Fact, given_facts, subject_terms
from pipeline.evidence.computed.implied import EACH, LISTED
from pipeline.evidence.computed.reckoning import Operation
from pipeline.text.aligned import aligned
from pipeline.text.overlap import terms_of
from pipeline.text.quantities.quantity import AGO, PERIOD, Bound, Dimension, Quantity

COUNTABLE = (Dimension.COUNT, Dimension.PEOPLE, Dimension.NUMBER)
SLIGHT, UNCALLED, UNLIKELY = 0.03, 0.1, 0.25
"""What a derivation loses as the question's wording calls for it less."""

_MOST_OPERANDS = 8


@dataclass(frozen=True, slots=True)
class Derivation:
    result: Quantity
    operation: Operation
    operands: tuple[Fact, ...]
    score: float
    """How much of the question its operands account for, less any doubt about the operation."""


class Operands:
    def __init__(self, text: str, asked: Quantity, digest: Digest, stated: bool) -> None:
        """`asked` is an option, or, if `stated`, the quantity of `text` to be checked."""
        self.wording, self.asked, self.stated = aligned(text), asked, stated
        terms = subject_terms(text, asked if stated else None)
        # An age is counted from a birth, which the question need not mention.
        subject = digest.weigh(terms | terms_of("出生" * (asked.dimension is Dimension.AGE)))
        self.given = [
            fact for fact in given_facts(text, subject) if not (stated and fact.quantity == asked)
        ]
        self.read = digest.facts(subject)
        if asked.dimension is Dimension.NUMBER:
            self.read += [_as_number(fact) for fact in self.read if _has_unit(fact.quantity)]
            self.read.sort(key=lambda fact: -fact.tie)

    def of(self, dimension: Dimension) -> list[Fact]:
        """The question's own, then those of the evidence that are best tied to it."""
        return [
            fact
            for fact in (*self.given, *self.read)
            if fact.quantity.dimension is dimension and fact.quantity.value
            if fact.quantity.unit != PERIOD
        ][:_MOST_OPERANDS]

    def groups(self, dimension: Dimension, *sizes: int) -> Iterator[tuple[Fact, ...]]:
        facts = [fact for fact in self.of(dimension) if fact.quantity.unit != EACH]
        return (group for size in sizes for group in combinations(facts, size))

    def derived(
        self, value: float, operation: Operation, used: Sequence[Fact], doubt: float
    ) -> Derivation:
        together = sum(map(max, zip(*(fact.cover for fact in used), strict=True)))
        # An operand that the question never mentions must not ride on the others.
        weakest = min((fact.tie for fact in used if fact.ground), default=together)
        doubt += SLIGHT * sum(fact.quantity.unit == LISTED for fact in used)
        rough = operation is Operation.RATIO or any(_is_rough(fact.quantity) for fact in used)
        bound = Bound.ABOUT if rough else Bound.EXACT
        result = replace(self.asked, low=value, high=value, bound=bound, number=0)
        return Derivation(result, operation, tuple(used), 0.75 * together + 0.3 * weakest - doubt)


def _has_unit(quantity: Quantity) -> bool:
    return quantity.dimension is not Dimension.NUMBER and quantity.unit not in (PERIOD, EACH)


def _as_number(fact: Fact) -> Fact:
    number = fact.quantity.number
    return replace(fact, quantity=Quantity(Dimension.NUMBER, number, number, number=number))


def _is_rough(quantity: Quantity) -> bool:
    loose = quantity.bound is not Bound.EXACT and not quantity.is_open
    return loose or quantity.low < quantity.high or quantity.unit == AGO
