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
from pipeline.planning.plan import Form, Plan
from pipeline.records import Evidence
from pipeline.text.aligned import aligned
from pipeline.text.quantities.quantity import Dimension

_BETWEEN_EVENTS = re.compile("[,。;?、]|[到至与和跟比]|距离|[之以]?后")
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
    if plan.form is Form.BLANK:
        return (None,) * len(claims)
    if len(claims) > 1:
        if orders := read_orders(plan):
            return (_Task(partial(choose_order, orders, stem), orders.things),)
        if values := read_values(stem, claims):
            return (_Task(partial(choose_value, stem, values), _events(stem)),)
        if extreme := read_extreme(stem):
            return (_Task(partial(choose_extreme, extreme, stem, claims), claims),)
    return tuple(_claim_task(plan.topic, claim) for claim in claims)


def _claim_task(stem: str, claim: str) -> _Task | None:
    comparison = read_comparison(claim) or (read_comparison(stem, claim) if stem else None)
    text = f"{stem}\n{claim}" if stem else claim
    asserted = checkable(text)
    own = [quantity for quantity in asserted if quantity.start >= len(stem)]
    if comparison:
        gaps = [q for q in own if q.dimension is not Dimension.TIME and q.end > len(text) - 4]

        def run(digest: Digest) -> list[Reckoning | None]:
            return [_both(compare(comparison, digest), check(text, gaps, digest))]

        return _Task(run, comparison.things)
    if own:
        return _Task(lambda digest: [check(text, own, digest)], _events(claim))
    # 哪一件事发生在十九世纪: the stem asserts its quantity of each option.
    asks = re.search("(?:哪|何者|谁)[^,。?]*", aligned(stem))
    tests = [q for q in asserted if asks and asks.start() < q.start < asks.end()]
    if tests and (tests[-1].is_open or tests[-1].dimension is Dimension.TIME):
        test = tests[-1]
        text = f"{claim}，{stem[test.start : test.end]}"
        return _Task(lambda digest: [check(text, checkable(text)[-1:], digest)], [claim])
    return None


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
