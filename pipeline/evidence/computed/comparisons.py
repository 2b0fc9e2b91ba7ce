"""Which is the earliest or the largest, and claims that one thing is earlier or larger."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.evidence.computed.facts import Digest
from pipeline.evidence.computed.orders import ASKS_ORDER
from pipeline.evidence.computed.ranking import Ranking
from pipeline.evidence.computed.reckoning import Operation, Reckoning
from pipeline.evidence.computed.scales import ADJECTIVE, EARLY, FROM_TO, Scale, scale_of
from pipeline.planning.asking import asking_clause
from pipeline.text.aligned import aligned
from pipeline.text.quantities.numerals import NUMERAL, value_of
from pipeline.text.quantities.reading import quantities

_EXTREME = re.compile(
    # 最后 is mostly "in the end".
    "(?!最后(?!发生|出现|一|才|完成|[建成设]立|来|登场|面|的是|$))"
    f"(?:最|比?较)为?(?P<adjective>{ADJECTIVE})(?![要视]|的(?:原因|功能|目的|特色|影响|好处|问题|不同|差))"
    f"|第(?P<rank>{NUMERAL})(?:(?P<ranked>{ADJECTIVE})|步|个(?:步骤|阶段|发生|出现)|件)|排在?第(?P<place>{NUMERAL})"
)
# In 最长的河发源于哪一座山, the options are not what is longest.
_OF_ANOTHER_THING = re.compile("的[^是为]+?[于在有由从到属的]")
_SIDE = "[^,;。]{1,30}?"
_COMPARISONS = tuple(
    map(
        re.compile,
        (
            f"(?P<a>{_SIDE}),?(?P<no>不|没有?)?(?<![百对分])比(?![例率赛重较])(?P<b>{_SIDE})"
            f"(?:还要?|更|要|来得)*(?P<adjective>{ADJECTIVE})"
            f"(?:[了得出约很许]|一[些点]|[,;。]|$|{NUMERAL}|(?<=[早晚先])(?!进)[^,;。的]{{0,8}}(?:[,;。]|$))",
            f"(?P<a>{_SIDE})(?P<no>不)?(?P<adjective>[早晚先高低大小多少长短])[于过](?P<b>[^,;。]{{2,30}})",
            f"(?P<a>{_SIDE})(?P<no>不)?是?在(?P<b>{_SIDE})[之以](?P<adjective>[前后])(?!,)",
            f"(?<![须要应该得好优])(?P<adjective>先)(?![民生人进祖])有?(?P<a>{_SIDE}),?(?:(?:[之然]?后来?)?[才再]|然?后)有?(?P<b>[^,;。]{{2,30}})(?P<no>)",
        ),
    )
)
_TELLTALE = re.compile("[比先]|[早晚高低大小多少长短][于过]|[之以][前后]")
_NO_THING = re.compile("一样|相同|同时|无法|差不多|不一定")
_ANOTHER_TIME = re.compile("^(?:[以从之]前|过去|往[年常]|现在|平[时常]|原[本来])")
_ALWAYS = re.compile("总是|一定|通常|往往|愈|越")
# Outside a question on order, the order of telling is a weak sign.
_FAITH_IN_TELLING = 0.6
_AMONG_THESE = re.compile("[下以]列|上述|这[几些两三四五]|[三四五]者|[之其当]中")
_ASKED = re.compile("哪|何|谁|下列")


@dataclass(frozen=True, slots=True)
class Extreme:
    scale: Scale
    rank: int
    """From 0, counted from the end that the scale's word names."""
    wording: str
    is_open: bool
    """Whether things that are not options may change the answer."""


@dataclass(frozen=True, slots=True)
class Comparison:
    things: tuple[str, str]
    scale: Scale
    """The claim is that the first thing is nearer the end that the scale's word names."""


def read_extreme(stem: str, *, none_offered: bool) -> Extreme | None:
    wording = aligned(stem)
    if not _EXTREME.search(wording) or not (word := _EXTREME.search(asking_clause(stem))):
        return None
    is_asked = _ASKED.search(word.string, 0, word.start())
    if not is_asked and _OF_ANOTHER_THING.match(word.string, word.end()):
        return None
    adjective = word["adjective"] or word["ranked"]
    scale = scale_of(adjective, wording) if adjective else EARLY
    direction = FROM_TO.search(wording)
    if direction and adjective in (None, "前", "后"):
        scale = scale_of(direction["first"], wording)
        scale = scale.reversed() if adjective == "后" else scale
    rank = int(value_of(word["rank"] or word["place"] or "1")) - 1
    is_open = (rank > 0 or none_offered) and not _AMONG_THESE.search(wording)
    return Extreme(scale, rank, word[0], is_open)


def choose_extreme(
    extreme: Extreme, stem: str, options: Sequence[str], digest: Digest
) -> list[Reckoning | None]:
    things = [option for option in options if not _NO_THING.search(aligned(option))]
    results: dict[str, Reckoning] = {}
    if 0 <= extreme.rank < len(things) > 1:
        faith = 1.0 if ASKS_ORDER.search(aligned(stem)) else _FAITH_IN_TELLING
        ranking = Ranking(things, stem, extreme.scale, digest, faith)
        if not (extreme.is_open and (digest.says(extreme.wording) or ranking.is_outdone())):
            results = _judge_things(ranking, things, extreme)
        # 最早种稻 is not the earliest of all, and a book that names it is not to be overruled.
        named = [thing for thing in things if digest.says(extreme.wording, of=thing)]
        if named and not any(results[thing].holds for thing in named if thing in results):
            results = {}
    return [results.get(option) for option in options]


def _judge_things(ranking: Ranking, things: list[str], extreme: Extreme) -> dict[str, Reckoning]:
    places = range(len(things))
    leads = [[ranking.leads(at, other) for other in places] for at in places]
    order = sorted(places, key=lambda at: -sum(leads[at]))
    best = order[extreme.rank]
    margins = {at: leads[best][at] * (1 if order.index(at) > extreme.rank else -1) for at in places}
    margins = {at: margin for at, margin in margins.items() if margin > 0}
    # A thing of which nothing is known could be the answer.
    known = len(margins) / (len(things) - 1)
    margins[best] = min(margins.values(), default=0.0) * known**2
    return {
        things[at]: Reckoning(
            at == best, margin * known, Operation.EXTREME, ranking.grounds([at, best, *order])
        )
        for at, margin in margins.items()
    }


def read_comparison(claim: str, option: str = "") -> Comparison | None:
    """With an `option`, the claim is a stem such as 哪件事比通車早, asked of that option."""
    wording = aligned(claim).rstrip("? ")
    if not _TELLTALE.search(wording):
        return None
    for pattern in _COMPARISONS:
        if match := pattern.search(wording):
            if (
                _ANOTHER_TIME.match(match["b"])
                or _ALWAYS.search(wording)
                or bool(option) != bool(_ASKED.search(match["a"]))
            ):
                return None
            scale = scale_of(match["adjective"], wording)
            things = (option or match["a"], match["b"])
            # 高于3000公尺 and 在1895年以前 are bounds, which are checked as quantities.
            if any(q.is_open and q.start <= match.start("b") < q.end for q in quantities(wording)):
                return None
            # A negated stem is turned round by the selector.
            return Comparison(things, scale.reversed() if match["no"] and not option else scale)
    return None


def compare(comparison: Comparison, digest: Digest) -> Reckoning | None:
    ranking = Ranking(comparison.things, "", comparison.scale, digest, _FAITH_IN_TELLING)
    lead = ranking.leads(0, 1)
    if not lead:
        return None
    return Reckoning(lead > 0, abs(lead), Operation.COMPARISON, ranking.grounds([0, 1]))
