"""Derivations that multiply or divide: ratios, shares of a whole, and rates."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from pipeline.evidence.computed import cues
from pipeline.evidence.computed.facts import Fact
from pipeline.evidence.computed.implied import EACH, TERMS
from pipeline.evidence.computed.operands import COUNTABLE, SLIGHT, UNCALLED, Derivation, Operands
from pipeline.evidence.computed.reckoning import Operation
from pipeline.text.quantities.quantity import MOMENTS, Dimension

_FACTORS = (*COUNTABLE, Dimension.SHARE, Dimension.MULTIPLE)


def ratios(operands: Operands) -> Iterator[Derivation]:
    dimension = operands.asked.dimension
    is_share = dimension is Dimension.SHARE and bool(cues.SHARES.search(operands.wording))
    if is_share or dimension is Dimension.MULTIPLE:
        kinds = [kind for kind in Dimension if kind not in (*MOMENTS, dimension)]
        for a, b in (pair for kind in kinds for pair in permutations(operands.of(kind), 2)):
            ratio = a.quantity.value / b.quantity.value
            if ratio != 1 and (ratio < 1) == is_share:
                yield operands.derived(ratio, Operation.RATIO, (a, b), UNCALLED)


def products(operands: Operands) -> Iterator[Derivation]:
    """What a number of the question comes to, at a rate or a share that the evidence gives."""
    dimension = operands.asked.dimension
    for given in operands.given:
        kind, value = given.quantity.dimension, given.quantity.value
        if kind in MOMENTS:
            continue
        factors = operands.of(dimension) if value != 1 and kind in _FACTORS else []
        factors += operands.of(Dimension.SHARE) if kind is dimension else []
        for fact in factors:
            if fact is not given:
                result = value * fact.quantity.value
                yield operands.derived(result, Operation.PRODUCT, (fact, given), 1.5 * UNCALLED)
        for each in operands.of(kind):
            if each is not given:
                yield from _at_rate(operands, given, each)


def parts(operands: Operands) -> Iterator[Derivation]:
    """An amount times a share or a number of terms, where one passage gives both."""
    factors = operands.of(Dimension.SHARE)
    if cues.UTMOST.search(operands.wording):
        factors += [fact for fact in operands.read if fact.quantity.unit == TERMS]
    for whole, factor in product(operands.of(operands.asked.dimension), factors):
        if (
            whole is not factor
            and whole.ground
            and factor.ground
            and whole.ground[0] == factor.ground[0]
        ):
            result = whole.quantity.value * factor.quantity.value
            doubt = UNCALLED * (factor.quantity.unit != TERMS)
            yield operands.derived(result, Operation.PRODUCT, (whole, factor), doubt)


def _at_rate(operands: Operands, given: Fact, each: Fact) -> Iterator[Derivation]:
    """每1000公尺降6度: how often `each` goes into what is given, and what that comes to."""
    dimension = operands.asked.dimension
    times = given.quantity.value / each.quantity.value
    if dimension in COUNTABLE and each.quantity.unit != EACH:
        yield operands.derived(times, Operation.RATIO, (each, given), 2 * UNCALLED)
    bases = [fact for fact in operands.given if fact.quantity.dimension is dimension]
    for fact in operands.of(dimension):
        if fact.ground == each.ground and fact not in (each, given):
            change, used = times * fact.quantity.value, (fact, each, given)
            yield operands.derived(change, Operation.PRODUCT, used, SLIGHT)
            for base, sign in product(bases, (-1, 1)):
                if base not in used:
                    result = base.quantity.value + sign * change
                    yield operands.derived(result, Operation.PRODUCT, (*used, base), SLIGHT)
