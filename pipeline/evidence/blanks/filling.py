"""Rank the spans of the evidence for a blank."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pipeline.evidence.blanks.cloze import read_cloze
from pipeline.evidence.blanks.features import Candidate, candidates
from pipeline.records import Evidence, Passage
from pipeline.text.folding import bare

RANKER_FILE = Path(__file__).with_name("ranker.json")
FEATURES = ("span", "sentence", "relevance")
"""The log of the span's chance among all spans; how like the stem its sentence is; the log of the
passage's chance."""

_MOST_PASSAGES = 8
# The weights are fitted without a search, so the search's opinion is added with a weight set here.
_RELEVANCE_WEIGHT = 0.6


@dataclass(frozen=True, slots=True)
class Filling:
    text: str
    sentence: str
    passage: Passage
    features: dict[str, float]


def fillings(stem: str, hits: Sequence[Evidence], most: int = 6) -> list[Filling]:
    """Spans of the evidence as written, the likeliest first; none if nothing is like the stem."""
    chances = {hit.passage: hit.chance for hit in sorted(hits, key=lambda hit: hit.chance)}
    passages = [one for one in reversed(chances) if chances[one] > 0][:_MOST_PASSAGES]
    relevance = [math.log(chances[passage]) for passage in passages]
    trust = [math.exp(one / 12) for one in relevance]
    weights, terms = _ranker()
    found = candidates(read_cloze(stem), [passage.text for passage in passages], trust, terms)
    scores = [
        score + _RELEVANCE_WEIGHT * relevance[one.paragraph]
        for one, score in zip(found, _scores(found, weights), strict=True)
    ]
    top = max(scores, default=0.0)
    # The same words in several places add up, and are cited from the best of them.
    odds: dict[str, float] = {}
    cited: dict[str, Candidate] = {}
    for score, one in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0])[
        : 10 * most
    ]:
        key = bare(one.text)
        odds[key] = odds.get(key, 0.0) + math.exp(score - top)
        cited.setdefault(key, one)
    total = sum(math.exp(score - top) for score in scores)
    ranked = []
    for key in sorted(filter(None, odds), key=lambda key: -odds[key])[:most]:
        one = cited[key]
        values = (math.log(odds[key] / total), one.parts[0]["sentence"], relevance[one.paragraph])
        features = dict(zip(FEATURES, values, strict=True))
        ranked.append(Filling(one.text, one.sentence, passages[one.paragraph], features))
    return ranked


def _scores(found: Sequence[Candidate], weights: Mapping[str, float]) -> list[float]:
    rows = {id(row): row for one in found for row in one.parts}
    sums = {
        key: sum(weights.get(name, 0.0) * value for name, value in row.items())
        for key, row in rows.items()
    }
    return [sum(sums[id(row)] for row in one.parts) for one in found]


@cache
def _ranker() -> tuple[dict[str, float], dict[str, int]]:
    stored = json.loads(RANKER_FILE.read_text(encoding="utf-8"))
    grades = enumerate(stored["terms"], 1)
    return stored["weights"], {term: grade for grade, terms in grades for term in terms.split()}
