"""Questions whose options are quantities: 1895年, 十七世紀, 約三倍."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pipeline.evidence.computed.derivations import derive
from pipeline.evidence.computed.facts import Digest
from pipeline.evidence.computed.operands import Derivation, Operands
from pipeline.evidence.computed.reckoning import Operation, Reckoning, distinct, ramp
from pipeline.text.aligned import aligned
from pipeline.text.quantities.dates import ERA, WESTERN
from pipeline.text.quantities.eras import REPUBLIC
from pipeline.text.quantities.numerals import NUMERAL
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
from pipeline.text.quantities.units import UNIT

_ASKS = re.compile(
    f"(?P<era>{ERA}|第|百分之)?的?(?:多少|几|哪一?个?|什么|何|\\( *\\)|_+)个?"
    f"(?P<unit>世纪|年代|月|{UNIT})?"
)
_ASKS_DATE = re.compile("哪一?年|何[年时]|什么时候")
_SINCE = re.compile("距今(?:大?约|已?有|[多几]少?[千万]?年|多久|[\\W_])*$")
_ASKS_LENGTH = re.compile("多久|多长|(?<![元国在于])(?<![元国]前)(?:多少|几)[千万]?年(?![前代])")
_BARE = re.compile(f"(?P<number>{NUMERAL})(?P<unit>年代?|世纪)?")
_MOST_OTHER_WORDS = 4
_LEAST_SCORE = 0.12
_LOOSE_FIT_COST = 0.3
_NEAR = 0.15
_CASE_FIT = 0.6


def read_values(stem: str, options: Sequence[str]) -> tuple[Quantity, ...] | None:
    """Each option's quantity, with the calendar or unit that the stem lends it."""
    values = []
    for option in map(aligned, options):
        if bare := _BARE.fullmatch(option.strip(" 。")):
            option = _completed(aligned(stem), bare)
        is_since = _SINCE.search(aligned(stem)) and "距今" not in option
        found = quantities(option := "距今" + option if is_since else option)
        # 民國34年（1945年） is one date.
        if len({(quantity.dimension, quantity.low) for quantity in found}) != 1:
            return None
        if sum(map(str.isalnum, without(option, found))) > _MOST_OTHER_WORDS:
            return None
        is_stretch = found[0].unit in (WESTERN, AGO) and not re.search(f"{ERA}|前|距今", option)
        values.append(
            _as_years(found[0]) if is_stretch and _ASKS_LENGTH.search(aligned(stem)) else found[0]
        )
    alike = len({value.dimension for value in values}) == 1
    distinct_values = len({(value.low, value.high, value.bound) for value in values})
    return tuple(values) if alike and distinct_values > 1 else None


def choose_value(stem: str, values: Sequence[Quantity], digest: Digest) -> list[Reckoning | None]:
    """The options that the best derivation bears out, among those that bear out any."""
    if direct := _within_stem(stem, values):
        return direct
    operands = Operands(stem, values[0], digest, stated=False)
    derivations = [one for one in derive(operands) if one.score > _LEAST_SCORE]
    fitted = [(one, fits) for one in derivations if any(fits := _fits(values, one))]
    if not fitted:
        return [_refuted(derivations, value) for value in values]
    scores = [
        max((one.score - _LOOSE_FIT_COST * (1 - f[at]) for one, f in fitted if f[at]), default=0.0)
        for at in range(len(values))
    ]
    # A loose fit to a weak derivation may score below the options that nothing bears out.
    borne_out = (at for at in range(len(values)) if any(f[at] for _, f in fitted))
    chosen = max(borne_out, key=scores.__getitem__)
    best, fits = next((one, fits) for one, fits in fitted if fits[chosen])
    holding = [fit >= fits[chosen] for fit in fits]
    rival = max(
        (score for score, holds in zip(scores, holding, strict=True) if not holds), default=0
    )
    sureness = (
        ramp(best.score, 0.05, 0.45)
        * (0.35 + 0.65 * ramp(scores[chosen] - rival, 0, 0.15))
        # A better derivation that gives no option hints that none of them is right.
        * (1 - 0.7 * ramp(_best_settling(derivations, values) - best.score, 0.03, 0.3))
    )
    if best.result.unit == PERIOD:
        sureness /= 2
    grounds = distinct(fact.ground for fact in best.operands)
    return [Reckoning(holds, sureness, best.operation, grounds) for holds in holding]


def _completed(stem: str, bare: re.Match[str]) -> str:
    asks = [ask for ask in _ASKS.finditer(stem) if ask["era"] or ask["unit"]]
    era, unit = (asks[-1]["era"] or "", asks[-1]["unit"] or "") if asks else ("", "")
    unit = bare["unit"] or unit
    if not era and unit == "年" and len(bare["number"]) < 4 and _ASKS_DATE.search(stem):
        era = REPUBLIC
    return era + bare["number"] + unit


def _as_years(date: Quantity) -> Quantity:
    """1500年 as the answer to "how long"."""
    return replace(date, dimension=Dimension.DURATION, low=date.number, high=date.number, unit="年")


def _within_stem(stem: str, values: Sequence[Quantity]) -> list[Reckoning | None]:
    """哪一年屬於十九世紀 needs no evidence."""
    folded = aligned(stem)
    for span in quantities(stem):
        belongs = re.search("(?:哪|何).*(?:属于|是|在)$", folded[: span.start])
        ends = not any(map(str.isalnum, folded[span.end :].lstrip("之的内中间年份")))
        if belongs and ends and span.dimension is values[0].dimension:
            return [Reckoning(bool(agreement(span, v)), 1.0, Operation.VALUE, ()) for v in values]
    return []


def _fits(values: Sequence[Quantity], derivation: Derivation) -> list[float]:
    result = derivation.result
    # The answer to "since when" or "from what age" is the threshold itself.
    closed = result if any(v.is_open for v in values) else replace(result, bound=Bound.EXACT)
    fits = [agreement(value, closed if result.is_open else result) or 0.0 for value in values]
    if any(fits):
        return fits
    # 哪一年属于那个世纪, 谁算是老人: the option is a case of what the evidence gives.
    inside = [bool(agreement(result, value)) for value in values]
    if len(derivation.operands) == 1 and any(inside) and not all(inside):
        return [_CASE_FIT * one for one in inside]
    # Options round what is worked out, and may count both ends of a span of years.
    gaps = [abs(value.value - result.value) / (abs(result.value) or 1) for value in values]
    nearest, second = sorted(gaps)[:2]
    if result.dimension not in MOMENTS and nearest < _NEAR and second > 2.5 * nearest:
        fits[gaps.index(nearest)] = 0.75 - 2 * nearest
    return fits


def _best_settling(derivations: Sequence[Derivation], values: Sequence[Quantity]) -> float:
    return next(d.score for d in derivations if any(_fits(values, d)) or _settles(d, values[0]))


def _settles(derivation: Derivation, value: Quantity) -> bool:
    return derivation.result.unit != PERIOD and agreement(value, derivation.result) is not None


def _refuted(derivations: Sequence[Derivation], value: Quantity) -> Reckoning | None:
    best = next((one for one in derivations if _settles(one, value)), None)
    if best is None or best.score < 0.35:
        return None
    grounds = distinct(fact.ground for fact in best.operands)
    return Reckoning(False, 0.6 * ramp(best.score, 0.25, 0.7), best.operation, grounds)
