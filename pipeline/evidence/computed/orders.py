"""Questions whose options put the same things in different orders."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import combinations

from pipeline.evidence.computed.facts import Digest
from pipeline.evidence.computed.ranking import Ranking
from pipeline.evidence.computed.reckoning import Operation, Reckoning
from pipeline.evidence.computed.scales import EARLY, FROM_TO, Scale, scale_of
from pipeline.planning.combinations import read_combination
from pipeline.planning.plan import Form, Plan
from pipeline.text.aligned import aligned

_ARROW = re.compile(r"\s*(?:[-—–─=]*[→⇒➔➝➜>＞<＜]|[—–─－]+)\s*")
_PAUSE = re.compile(r"[、，,；;\-\s]+")
_STEP_WORD = re.compile(
    "^(?:首?先是?|再來?是?|再来是?|然[後后]是?|接[著着]是?|最[後后]才?是?|[後后](?=..))"
)
ASKS_ORDER = re.compile("[顺次]序|排[列序]|依[序次]|先后|[过流历]程|步骤|演[变进]|变[化迁]")
_SIZE = re.compile("(?P<first>大)小|(?P<high>高)低|(?P<long>长)短|(?P<many>多)[少寡]")
_LONGEST_ORDER = 10


@dataclass(frozen=True, slots=True)
class Orders:
    things: tuple[str, ...]
    sequences: tuple[tuple[int, ...], ...]
    """For each ordinary option, the places in `things` in its order."""
    scale: Scale


def read_orders(plan: Plan) -> Orders | None:
    if plan.form is Form.ORDER and (listed := read_combination(plan.question)):
        things, sequences = listed.items, tuple(listed.choices[at] for at in plan.ordinary)
    else:
        rows = [_steps(option) for option in plan.claims]
        if len(rows) < 2 or not all(
            2 <= len(set(row)) == len(row) <= _LONGEST_ORDER for row in rows
        ):
            return None
        things = tuple(dict.fromkeys(step for row in rows for step in row))
        sequences = tuple(tuple(map(things.index, row)) for row in rows)
        if len(set(map(frozenset, sequences))) == len(set(sequences)):
            return None
    scale = _scale(plan)
    return Orders(things, sequences, scale) if scale else None


def choose_order(orders: Orders, stem: str, digest: Digest) -> list[Reckoning | None]:
    """The option that goes against the least of what is known of each pair."""
    ranking = Ranking(orders.things, stem, orders.scale, digest)
    leads = {}
    for first, second in combinations(range(len(orders.things)), 2):
        leads[first, second] = ranking.leads(first, second)
        leads[second, first] = -leads[first, second]
    pairs = [list(combinations(sequence, 2)) for sequence in orders.sequences]
    scores = [sum(leads[pair] for pair in own) / max(len(own), 1) for own in pairs]
    best = scores.index(max(scores))
    # What tells the best from each other option: the surest pair that they put differently.
    margins = [
        max((leads[a, b] for a, b in pairs[best] if (b, a) in own), default=scores[best] - score)
        for own, score in zip(pairs, scores, strict=True)
    ]
    if not any(margins):
        return [None] * len(scores)
    against = max(0.0, -min((leads[pair] for pair in pairs[best]), default=0.0))
    margins[best] = min(margin for at, margin in enumerate(margins) if at != best)
    grounds = ranking.grounds(orders.sequences[best])
    return [
        Reckoning(at == best, margin * (1 - 0.6 * against), Operation.ORDER, grounds)
        if margin > 0
        else None
        for at, margin in enumerate(margins)
    ]


def _steps(option: str) -> list[str]:
    steps = (_ARROW if _ARROW.search(option) else _PAUSE).split(option.strip(" 。"))
    return [_STEP_WORD.sub("", step) for step in steps if step]


def _scale(plan: Plan) -> Scale | None:
    """None if the options differ in order but no order is asked: 甲、乙各是什麼."""
    stem, option = aligned(plan.stem), aligned(plan.question.options[plan.ordinary[0]])
    if direction := FROM_TO.search(stem):
        return scale_of(direction["first"], stem)
    if size := _SIZE.search(stem):
        scale = scale_of(size[size.lastindex or 0], stem)
        return scale.reversed() if "<" in option else scale
    if re.search("分别|各[是为]|填入", stem) and not re.search("先后|顺序", stem):
        return None
    is_sequence = ASKS_ORDER.search(stem) or _ARROW.search(option) or _STEP_WORD.match(option)
    return EARLY if is_sequence or plan.form is Form.ORDER else None
