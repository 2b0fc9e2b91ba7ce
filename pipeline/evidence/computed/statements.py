"""Check the quantities of a claim against those that the evidence gives for the same subject."""

from __future__ import annotations

import re
from dataclasses import replace

from pipeline.evidence.computed.clauses import LISTED
from pipeline.evidence.computed.derivations import Derivation, derive
from pipeline.evidence.computed.facts import Evidence
from pipeline.evidence.computed.reckoning import Operation, Reckoning, distinct, ramp
from pipeline.planning.clauses import mask_words
from pipeline.text.aligned import aligned
from pipeline.text.quantities.quantity import PERIOD, Bound, Dimension, Quantity, agreement
from pipeline.text.quantities.reading import quantities

_DENIED = re.compile("(?:不是|并非|不在|没有|不[会能用必需])[^,;。]{0,6}$")
_LEAST_SCORE = 0.2
# An agreeing quantity is seldom chance, so it may be tied this much less than a conflicting one.
_BENEFIT = 0.08
_MOST_CHECKED = 4


def checkable(text: str) -> list[Quantity]:
    """The quantities that a text asserts. 一个 and 一种 are articles, and 第一 is a superlative."""
    return [
        quantity
        for quantity in quantities(text)
        if not (quantity.number == 1 and quantity.dimension in _ARTICLES)
        and not _DENIED.search(mask_words(aligned(text[: quantity.start])))
    ][:_MOST_CHECKED]


_ARTICLES = (Dimension.COUNT, Dimension.PEOPLE, Dimension.RANK)


def check(claim: str, asserted: list[Quantity], evidence: Evidence) -> Reckoning | None:
    """False if any of the quantities conflicts, and true if all that can be checked agree."""
    results = [_check_one(claim, quantity, evidence) for quantity in asserted]
    settled = [result for result in results if result]
    if not settled:
        return None
    if conflicts := [result for result in settled if not result.holds]:
        return max(conflicts, key=lambda result: result.sureness)
    weakest = min(settled, key=lambda result: result.sureness)
    return replace(
        weakest,
        sureness=weakest.sureness * len(settled) / len(results),
        grounds=distinct(ground for result in settled for ground in result.grounds),
    )


def _check_one(claim: str, quantity: Quantity, evidence: Evidence) -> Reckoning | None:
    agreeing: Derivation | None = None
    conflicting: Derivation | None = None
    vague = 0.0
    for one in derive(claim, quantity, evidence, True):
        if one.score < _LEAST_SCORE:
            break
        if not any(fact.ground for fact in one.operands):
            continue
        fit = _fit(quantity, one)
        if fit is None:
            vague = max(vague, one.score)
        elif fit:
            agreeing = agreeing or one
        else:
            conflicting = conflicting or one
    lead = (agreeing.score if agreeing else 0) - (conflicting.score if conflicting else 0)
    # Many values fall inside a century or under a limit, so those have no benefit of the doubt.
    is_point = quantity.low == quantity.high and not quantity.is_open
    lead += _BENEFIT * is_point
    best = agreeing if agreeing and lead >= 0 else conflicting
    if best is None or vague > best.score + 2 * _BENEFIT:
        return None
    holds = best is agreeing
    sureness = ramp(best.score, 0.15, 0.55) * (0.4 + 0.6 * ramp(abs(lead), 0, 0.15))
    if PERIOD in (quantity.unit, best.result.unit) or best.result.unit == LISTED:
        sureness *= 0.6
    operation = Operation.MATCH if best.operation is Operation.VALUE else best.operation
    return Reckoning(holds, sureness, operation, distinct(fact.ground for fact in best.operands))


def _fit(quantity: Quantity, derivation: Derivation) -> float | None:
    result = derivation.result
    if len(derivation.operands) > 1 and result.bound is Bound.ABOUT and not quantity.is_open:
        quantity = (
            quantity if quantity.bound is not Bound.EXACT else replace(quantity, bound=Bound.ABOUT)
        )
    fit = agreement(quantity, result)
    # A list may give only examples.
    return None if result.unit == LISTED and not fit and quantity.low > result.low else fit
