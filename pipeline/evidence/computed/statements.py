"""Check the quantities of a claim against those that the evidence gives for the same subject."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pipeline.evidence.computed.derivations import derive
from pipeline.evidence.computed.facts import Digest
from pipeline.evidence.computed.implied import LISTED
from pipeline.evidence.computed.operands import COUNTABLE, Derivation, Operands
from pipeline.evidence.computed.reckoning import Operation, Reckoning, distinct, ramp
from pipeline.planning.clauses import mask_words
from pipeline.text.aligned import aligned
from pipeline.text.quantities.quantity import (
    AGO,
    MOMENTS,
    PERIOD,
    Bound,
    Dimension,
    Quantity,
    agreement,
)
from pipeline.text.quantities.reading import quantities, without

_NEGATOR = re.compile("不(?![到及止只])|[没未]|并非|无法")
# 1990年时已经通车 dates a state: the event came then or earlier.
_STATE = re.compile("[^。;]{0,14}?(?:(?P<begun>已)|(?P<pending>[还尚仍][没不未])|仍|还[在是])")
_INSTANCE = re.compile("的.{0,10}(?:可以|能|算|已|属于)|,(?:已|就?算|属于)")
_TITLE = re.compile("《[^《》]*》")
# 一个 and 一年 are articles and 第一 is a superlative, unless the one is stressed.
_ARTICLES = (Dimension.COUNT, Dimension.PEOPLE, Dimension.RANK, Dimension.DURATION)
_STRESS = re.compile("(?:[只仅].{0,4}|[任期][是为]?|连任|每)$")
_LEAST_BARE_NUMBER = 100
_LEAST_SCORE = 0.22
# An agreeing quantity is seldom chance, so it may be tied this much less than a conflicting one.
_BENEFIT = 0.08
_UNLIKE = 0.15
_MOST_CHECKED = 4


def checkable(text: str) -> list[Quantity]:
    """The quantities that a text asserts, and not those that only name, label or introduce."""
    visible = _TITLE.sub(lambda title: " " * len(title[0]), aligned(text))
    return [
        one
        for one in quantities(text)
        if not visible[one.start].isspace()
        and (one.dimension is not Dimension.NUMBER or one.number >= _LEAST_BARE_NUMBER)
        and (
            one.number != 1
            or one.dimension not in _ARTICLES
            or _STRESS.search(visible, 0, one.start)
        )
    ][:_MOST_CHECKED]


def check(claim: str, asserted: Sequence[Quantity], digest: Digest) -> Reckoning | None:
    """False if any of the quantities conflicts, and true if all that can be checked agree."""
    results = [_check_one(claim, quantity, digest) for quantity in asserted]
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


def _check_one(claim: str, quantity: Quantity, digest: Digest) -> Reckoning | None:
    meant = _meaning(claim, quantity)
    if meant is None:
        return None
    agreeing, conflicting, vague = _weigh_up(claim, quantity, meant, digest)
    lead = (agreeing.score if agreeing else 0) - (conflicting.score if conflicting else 0)
    # Many values fall inside a century or under a limit, so those have no benefit of the doubt.
    lead += _BENEFIT * (not meant.is_open and meant.dimension not in COUNTABLE)
    best = agreeing if agreeing and lead >= 0 else conflicting
    if best is None or vague > best.score + _BENEFIT:
        return None
    sureness = ramp(best.score, 0.18, 0.65) * (0.3 + 0.7 * ramp(abs(lead), 0, 0.2))
    if PERIOD in (quantity.unit, best.result.unit) or best.result.unit == LISTED:
        sureness *= 0.5
    operation = Operation.MATCH if best.operation is Operation.VALUE else best.operation
    grounds = distinct(fact.ground for fact in best.operands)
    return Reckoning(best is agreeing, sureness, operation, grounds)


def _meaning(claim: str, quantity: Quantity) -> Quantity | None:
    """What the claim says of the fact's value; None if it only uses the quantity as a case."""
    text = mask_words(without(aligned(claim), quantities(claim)))
    if quantity.dimension is Dimension.TIME and (state := _STATE.match(text, quantity.end)):
        bound = Bound.AT_MOST if state["begun"] else Bound.OVER
        is_plain = not quantity.is_open and not _NEGATOR.search(text, state.end())
        return replace(quantity, bound=bound) if state.lastgroup and is_plain else None
    if quantity.dimension not in MOMENTS and _INSTANCE.match(text, quantity.end):
        return None
    start = max(text.rfind(mark, 0, quantity.start) for mark in ",;。\n") + 1
    clause = re.split("[,;。\n]", text[start:])[0]
    return None if _NEGATOR.search(clause) else quantity


def _weigh_up(
    claim: str, quantity: Quantity, meant: Quantity, digest: Digest
) -> tuple[Derivation | None, Derivation | None, float]:
    """The best derivation for the claim, the best against, and the score of the best of neither."""
    others = [one for one in quantities(claim) if one != quantity]
    agreeing, conflicting, vague = [], [], 0.0
    for one in derive(Operands(claim, quantity, digest, stated=True)):
        if one.score < _LEAST_SCORE:
            break
        # Which of two names of periods is right is a matter of words, not of years.
        if not any(f.ground for f in one.operands) or quantity.unit == one.result.unit == PERIOD:
            continue
        fit = _fit(meant, one)
        if fit is None:
            vague = max(vague, one.score * (one.result.unit not in (PERIOD, LISTED)))
        elif fit:
            agreeing.append(one)
        elif _is_unlike(quantity, one, others):
            conflicting.append(replace(one, score=one.score - _UNLIKE))
        else:
            conflicting.append(one)
    against = max(conflicting, key=lambda one: one.score, default=None)
    return next(iter(agreeing), None), against, vague


def _is_unlike(quantity: Quantity, conflict: Derivation, others: Sequence[Quantity]) -> bool:
    """Whether a conflict is likely with some other fact: a mere sum, far off, or claimed too."""
    found = conflict.result
    if conflict.operation is Operation.SUM and quantity.dimension in MOMENTS:
        return True
    if any(one.dimension is found.dimension and one.low == found.low for one in others):
        return True
    if quantity.dimension is Dimension.TIME:
        return (quantity.unit == AGO) != (found.unit == AGO)
    if quantity.dimension in (*MOMENTS, Dimension.SHARE) or not quantity.value:
        return False
    return not 0.05 < found.value / quantity.value < 20


def _fit(quantity: Quantity, derivation: Derivation) -> float | None:
    result = derivation.result
    is_worked_out = len(derivation.operands) > 1
    if is_worked_out and result.bound is Bound.ABOUT and quantity.bound is Bound.EXACT:
        quantity = replace(quantity, bound=Bound.ABOUT)
    fit = agreement(quantity, result)
    if result.unit == LISTED:
        # A list may give only examples, and any two words may be joined.
        return None if result.low < max(3, quantity.low) or quantity.is_open else fit
    return fit
