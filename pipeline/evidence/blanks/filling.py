"""Rank the spans of the evidence for a blank."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from pipeline.evidence.blanks.candidates import Candidate, candidates
from pipeline.evidence.blanks.cloze import read_cloze
from pipeline.records import Evidence, Passage
from pipeline.text.folding import bare

RANKER_FILE = Path(__file__).with_name("ranker.json")
FEATURES = ("span", "sentence", "relevance")
"""The log of the span's chance among all spans; how like the stem its sentence is; the log of the
passage's chance."""

_MOST_PASSAGES = 8
# The weights are fitted without the search's chances, so how much those count is set here.
_RELEVANCE_POWER = 0.6
_TRUST_POWER = 1 / 12
_MOST_POOLED = 60
_FAR_LIKELIER = 8


@dataclass(frozen=True, slots=True)
class Filling:
    text: str
    sentence: str
    passage: Passage
    features: dict[str, float]


def fillings(stem: str, hits: Sequence[Evidence], most: int = 6) -> list[Filling]:
    """Spans of the evidence as written, the likeliest first; none if nothing is like the stem."""
    best = sorted((hit for hit in hits if hit.chance > 0), key=lambda hit: -hit.chance)
    best = best[:_MOST_PASSAGES]
    weights, terms = _ranker()
    trust = [hit.chance**_TRUST_POWER for hit in best]
    found = list(candidates(read_cloze(stem), [hit.passage.text for hit in best], trust, terms))
    odds = [
        math.exp(score) * best[one.paragraph].chance ** _RELEVANCE_POWER
        for one, score in zip(found, _scores(found, weights), strict=True)
    ]
    total = sum(odds)
    ranked = []
    for one, own in islice(_pooled(found, odds), most):
        hit = best[one.paragraph]
        values = (math.log(own / total), one.parts[0]["sentence"], math.log(hit.chance))
        features = dict(zip(FEATURES, values, strict=True))
        ranked.append(Filling(one.text, one.sentence, hit.passage, features))
    return ranked


def _pooled(found: Sequence[Candidate], odds: Sequence[float]) -> Iterator[tuple[Candidate, float]]:
    """The same words in several places add up, and are cited from the best of them."""
    sums: dict[str, float] = {}
    cited: dict[str, Candidate] = {}
    for at in sorted(range(len(found)), key=lambda at: -odds[at])[:_MOST_POOLED]:
        if key := bare(found[at].text):
            sums[key] = sums.get(key, 0.0) + odds[at]
            cited.setdefault(key, found[at])
    keys = sorted(sums, key=lambda key: -sums[key])
    for place, key in enumerate(keys):
        # A piece of a far likelier span would only take the place of a real rival.
        if not any(
            key in other and sums[other] > _FAR_LIKELIER * sums[key] for other in keys[:place]
        ):
            yield cited[key], sums[key]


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
