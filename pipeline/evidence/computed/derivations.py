"""Every way to reach a quantity of the asked kind from the evidence and the question's numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product

from pipeline.evidence.computed.clauses import LISTED, clauses_of
from pipeline.evidence.computed.facts import Evidence, Fact, cover, subject_terms
from pipeline.evidence.computed.reckoning import Operation
from pipeline.text.aligned import aligned
from pipeline.text.quantities.quantity import (
    AGO,
    MOMENTS,
    PERIOD,
    Bound,
    Dimension,
    Quantity,
)
from pipeline.text.quantities.units import DAYS_IN_YEAR

DIFFERS = re.compile(
    "相[差隔距]|差[了距多几]|间隔|隔了|距离|(?<![百对分])比(?![例率赛重]).*[多少早晚高低长短大小快慢]"
    "|(?:增加|减少|成长|提[高早前]|降低|[上下][升降]|[缩延][短长]|[多少高早晚])(?:了|出|约?(?:多少|几))"
    "|还[要差剩有需]|剩下"
)
SPANS = re.compile("[从自].*[到至]|经[过历]|历[时经]|持续|维持|前后|多久|[年天]之?[后前]|过了|几岁")
_ADDS = re.compile("共|合[计起]|加[起总上在]|总[和计数]|相加")
_REMAINS = re.compile("其[余他它]|剩|[以之]外|不是|非")
_SHARES = re.compile("占|比[例率]|分之")
_COUNTABLE = (Dimension.COUNT, Dimension.PEOPLE, Dimension.NUMBER)
_STRETCHES = (Dimension.DURATION, Dimension.AGE)
_IN_YEARS = {
    Dimension.TIME: 1,
    Dimension.AGE: 1,
    Dimension.DAY: 1 / DAYS_IN_YEAR,
    Dimension.CLOCK: 1 / DAYS_IN_YEAR / 24,
}
_MOST_OPERANDS = 8
_GIVEN_TRUST = 0.8
# What a derivation loses when the question's wording does not call for it.
_UNLIKELY, _UNCALLED = 0.25, 0.08


@dataclass(frozen=True, slots=True)
class Derivation:
    result: Quantity
    operation: Operation
    operands: tuple[Fact, ...]
    score: float
    """How much of the question its operands account for, less any doubt about the operation."""


def comparable(asked: Quantity, other: Quantity) -> bool:
    pair = (asked.dimension, other.dimension)
    if Dimension.NUMBER in pair:
        return Dimension.TIME not in pair and (
            asked.dimension is Dimension.NUMBER or other.low > 99
        )
    return pair[0] is pair[1] or (asked.dimension is Dimension.PEOPLE and other.unit == LISTED)


def derive(text: str, asked: Quantity, evidence: Evidence, stated: bool) -> list[Derivation]:
    """Best first. `asked` is an option, or, if `stated`, the quantity of `text` to be checked."""
    search = _Search(text, asked, evidence, stated)
    found = [*search.lookups(), *search.differences(), *search.sums(), *search.scalings()]
    return sorted(found, key=lambda derivation: -derivation.score)


class _Search:
    def __init__(self, text: str, asked: Quantity, evidence: Evidence, stated: bool) -> None:
        self._wording, self._asked, self._stated = aligned(text), asked, stated
        subject = evidence.weigh(subject_terms(text, asked if stated else None))
        clauses = clauses_of(text)
        self._given = [
            Fact(
                quantity,
                cover(subject, clauses[place : place + 1], 0, quantity, _GIVEN_TRUST),
                None,
            )
            for place, clause in enumerate(clauses)
            for quantity in clause.quantities
            if quantity.unit not in (LISTED, PERIOD) and not (stated and quantity == asked)
        ]
        self._facts = evidence.facts(subject, lambda _: True)
        self._differs = bool(DIFFERS.search(self._wording))

    def lookups(self) -> Iterator[Derivation]:
        asked = self._asked
        for fact in self._facts:
            if comparable(asked, fact.quantity):
                doubt = _UNLIKELY * (self._differs and asked.dimension not in MOMENTS)
                listed = fact.quantity.unit == LISTED
                if asked.dimension is Dimension.COUNT and fact.quantity.unit != asked.unit:
                    doubt += _UNCALLED
                operation = Operation.COUNT if listed else Operation.VALUE
                yield Derivation(fact.quantity, operation, (fact,), fact.tie - doubt)
        for fact in () if self._stated else self._given:
            if fact.quantity.dimension is asked.dimension and fact.quantity.unit != asked.unit:
                yield Derivation(fact.quantity, Operation.VALUE, (fact,), fact.tie - _UNCALLED)

    def differences(self) -> Iterator[Derivation]:
        dimension = self._asked.dimension
        if dimension in _STRETCHES:
            doubt = 0 if self._differs or SPANS.search(self._wording) else _UNCALLED
            for kind, size in _IN_YEARS.items():
                for pair in combinations(self._operands(kind), 2):
                    yield from self._derived(size * _gap(pair), Operation.DIFFERENCE, pair, doubt)
        if dimension in MOMENTS:
            for kind in _STRETCHES:
                for pair in product(self._operands(dimension), self._operands(kind)):
                    yield from self._shifts(*pair)
        elif self._differs:
            for pair in combinations(self._operands(dimension), 2):
                yield from self._derived(_gap(pair), Operation.DIFFERENCE, pair)
        if dimension is Dimension.SHARE and _REMAINS.search(self._wording):
            for parts in self._groups(dimension, (1, 2)):
                yield from self._derived(1 - _total(parts), Operation.DIFFERENCE, parts, 0.02)

    def sums(self) -> Iterator[Derivation]:
        if self._asked.dimension not in MOMENTS and _ADDS.search(self._wording):
            for parts in self._groups(self._asked.dimension, (2, 3, 4)):
                yield from self._derived(_total(parts), Operation.SUM, parts, 0.015 * len(parts))

    def scalings(self) -> Iterator[Derivation]:
        dimension = self._asked.dimension
        is_share = dimension is Dimension.SHARE and _SHARES.search(self._wording)
        if dimension is Dimension.MULTIPLE or is_share:
            for kind in Dimension:
                for a, b in () if kind in MOMENTS else permutations(self._operands(kind), 2):
                    ratio = a.quantity.value / b.quantity.value
                    if (ratio < 1) == bool(is_share):
                        yield from self._derived(ratio, Operation.RATIO, (a, b), _UNCALLED / 2)
        if dimension in MOMENTS or self._stated:
            return
        for given in self._given:
            kind, value = given.quantity.dimension, given.quantity.value
            if kind in MOMENTS or not value:
                continue
            for fact in self._operands(dimension):
                if fact is not given and kind in (*_COUNTABLE, Dimension.SHARE, Dimension.MULTIPLE):
                    result = value * fact.quantity.value
                    yield from self._derived(result, Operation.PRODUCT, (fact, given), _UNCALLED)
            for fact in self._operands(Dimension.SHARE) if kind is dimension else ():
                result = value * fact.quantity.value
                yield from self._derived(result, Operation.PRODUCT, (fact, given), _UNCALLED)
            for each in self._operands(kind):
                if each is not given:
                    yield from self._rates(given, each)

    def _shifts(self, moment: Fact, stretch: Fact) -> Iterator[Derivation]:
        """A date some years after or before another."""
        step = stretch.quantity.value / _IN_YEARS[moment.quantity.dimension]
        doubt = _UNCALLED * (0.5 if stretch.ground is None else 1.5)
        earlier = bool(re.search("[年天][以之]?前|早|出生", self._wording))
        for sign in (1, -1):
            result = moment.quantity.value + sign * step
            against = _UNCALLED * ((sign < 0) != earlier)
            yield from self._derived(result, Operation.SUM, (moment, stretch), doubt + against)

    def _rates(self, given: Fact, each: Fact) -> Iterator[Derivation]:
        """每15度差1小时: how many times `each` goes into what is given, and what that comes to."""
        times = given.quantity.value / each.quantity.value
        if self._asked.dimension in _COUNTABLE:
            yield from self._derived(times, Operation.RATIO, (each, given), _UNCALLED)
        for fact in self._operands(self._asked.dimension):
            if fact.ground == each.ground and fact is not each and fact is not given:
                result = times * fact.quantity.value
                yield from self._derived(result, Operation.PRODUCT, (fact, each, given), _UNCALLED)

    def _operands(self, dimension: Dimension) -> list[Fact]:
        found = [
            fact
            for fact in (*self._given, *self._facts)
            if fact.quantity.dimension is dimension and fact.quantity.value
            if fact.quantity.unit != PERIOD
        ]
        return found[:_MOST_OPERANDS]

    def _groups(self, dimension: Dimension, sizes: Sequence[int]) -> Iterator[tuple[Fact, ...]]:
        operands = self._operands(dimension)
        return (group for size in sizes for group in combinations(operands, size))

    def _derived(
        self, value: float, operation: Operation, operands: tuple[Fact, ...], doubt: float = 0.0
    ) -> Iterator[Derivation]:
        if not value:
            return
        together = sum(map(max, zip(*(fact.cover for fact in operands), strict=True)))
        # An operand that the question never mentions must not ride on the others.
        score = 0.75 * together + 0.3 * min(fact.tie for fact in operands) - doubt
        rough = operation is Operation.RATIO or any(_is_rough(f.quantity) for f in operands)
        bound = Bound.ABOUT if rough else Bound.EXACT
        result = replace(self._asked, low=value, high=value, bound=bound, number=0)
        yield Derivation(result, operation, operands, score)


def _is_rough(quantity: Quantity) -> bool:
    loose = quantity.bound is not Bound.EXACT and not quantity.is_open
    return loose or quantity.low < quantity.high or quantity.unit == AGO


def _gap(pair: tuple[Fact, Fact]) -> float:
    first, second = (fact.quantity for fact in pair)
    # There was no year 0.
    crosses = first.dimension is Dimension.TIME and first.value * second.value < 0
    return abs(first.value - second.value) - (crosses and AGO not in (first.unit, second.unit))


def _total(parts: Sequence[Fact]) -> float:
    return sum(fact.quantity.value for fact in parts)
