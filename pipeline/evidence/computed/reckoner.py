"""Tell what kind of computation a question needs, and carry it out."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from pipeline.evidence.computed.comparisons import (
    choose_extreme,
    compare,
    read_comparison,
    read_extreme,
)
from pipeline.evidence.computed.cues import DIFFERS, SPANS
from pipeline.evidence.computed.facts import Digest, subject_terms
from pipeline.evidence.computed.orders import choose_order, read_orders
from pipeline.evidence.computed.reckoning import Reckoning
from pipeline.evidence.computed.statements import check, checkable
from pipeline.evidence.computed.values import choose_value, read_values
from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan
from pipeline.records import Evidence
from pipeline.text.aligned import aligned
from pipeline.text.quantities.quantity import Dimension
from pipeline.text.quantities.reading import quantities

_BETWEEN_EVENTS = re.compile("[,。;?、]|[到至与和跟比]|距离|[之以]?后")
_WHICH = re.compile("(?:哪|何者|谁)[^,。?]*$")
_ENDS = re.compile(r"(?:期?间|时|的|才|发生|出现|完成|[兴创]?[建设成]立?|事件?|\W)*")
_HEMISPHERE = re.compile(r"(?:[东西]经|[南北]纬)(?= ?\d)|[°º] ?[ewns]")
_SENTENCE_LENGTH = 12
_FEWEST_TERMS = 5
_MOST_QUERIES = 8
_LEAST_SURENESS = 0.03


@dataclass(frozen=True, slots=True)
class _Task:
    run: Callable[[Digest], list[Reckoning | None]]
    queries: Sequence[str] = ()


def queries(plan: Plan) -> list[str]:
    """The further searches that a computation needs; for most questions, none."""
    found = (query for task in _tasks(plan) if task for query in task.queries)
    return list(dict.fromkeys(found))[:_MOST_QUERIES]


def reckon(plan: Plan, hits: Sequence[Evidence]) -> tuple[Reckoning | None, ...]:
    """One result for each of `plan.ordinary`; None where nothing can be computed."""
    tasks = _tasks(plan)
    if not any(tasks):
        return (None,) * len(plan.ordinary)
    digest = Digest(hits)
    results = (result for task in tasks for result in (task.run(digest) if task else [None]))
    return tuple(one if one and one.sureness >= _LEAST_SURENESS else None for one in results)


@lru_cache(maxsize=256)
def _tasks(plan: Plan) -> tuple[_Task | None, ...]:
    """One task for all the options, or one for each."""
    stem, claims = plan.stem, plan.claims
    if plan.form is Form.BLANK or _mixes_hemispheres(" ".join([stem, *claims])):
        return (None,) * len(claims)
    if len(claims) > 1:
        if orders := read_orders(plan):
            return (_Task(partial(choose_order, orders, stem), orders.things),)
        # The options' numbers draw the main search to whatever holds them, so the stem has its own.
        if values := read_values(stem, claims):
            return (_Task(partial(choose_value, stem, values), [stem, *_events(stem)]),)
        if extreme := read_extreme(stem, none_offered=Role.NONE in plan.roles):
            return (_Task(partial(choose_extreme, extreme, stem, claims), claims),)
    return tuple(_claim_task(plan.topic, claim) for claim in claims)


def _mixes_hemispheres(text: str) -> bool:
    """20°W and 160°E, or 北纬 and 南纬, are not on one scale."""
    return len(set(_HEMISPHERE.findall(aligned(text)))) > 1


def _claim_task(stem: str, claim: str) -> _Task | None:
    # An option that is a sentence has its own subject.
    text = claim if not stem or len(claim) >= _SENTENCE_LENGTH else f"{stem}\n{claim}"
    asserted = checkable(text) if quantities(claim) else []
    own = [one for one in asserted if one.start >= len(text) - len(claim)]
    if comparison := read_comparison(claim) or read_comparison(stem, claim):
        gaps = [
            one for one in own if one.dimension is not Dimension.TIME and one.end > len(text) - 6
        ]

        def run(digest: Digest) -> list[Reckoning | None]:
            return [_both(compare(comparison, digest), check(text, gaps, digest))]

        return _Task(run, comparison.things)
    if own:
        return _Task(lambda digest: [check(text, own, digest)], _events(claim))
    if test := _test_in(stem):
        tested = f"{claim}，{test}"
        return _Task(lambda digest: [check(tested, checkable(tested)[-1:], digest)], [claim])
    return None


@lru_cache(maxsize=64)
def _test_in(stem: str) -> str:
    """The date or limit that 哪一件事发生在十九世纪 puts to each option; "" if it asks more."""
    folded = aligned(stem)
    for test in checkable(stem)[-1:]:
        is_all = _WHICH.search(folded, 0, test.start) and _ENDS.fullmatch(folded, test.end)
        if is_all and (test.is_open or test.dimension is Dimension.TIME):
            return stem[test.start : test.end]
    return ""


def _both(direction: Reckoning | None, gap: Reckoning | None) -> Reckoning | None:
    """甲比乙早十年 is false if either its direction or its gap is."""
    if direction is None or gap is None or not direction.holds:
        return direction or gap
    return replace(gap, sureness=min(gap.sureness, direction.sureness)) if gap.holds else gap


def _events(text: str) -> list[str]:
    """The two ends of a span or a difference, which may be told in different lessons."""
    folded = aligned(text)
    if not (DIFFERS.search(folded) or SPANS.search(folded)):
        return []
    parts = [p for p in _BETWEEN_EVENTS.split(folded) if len(subject_terms(p)) >= _FEWEST_TERMS]
    return parts if len(parts) > 1 else []
