"""How well the textbook ranking finds gold evidence, and the same in TREC's formats."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from pipeline.evaluation.statistics import Estimate, mean, share

CUTOFFS = (1, 3, 5, 10, 20)
_MEASURES = {f"recall@{k}": f"R@{k}" for k in CUTOFFS} | {"MRR": "RR", "nDCG@10": "nDCG@10"}
_UNSAFE_IN_TREC = re.compile(r"[\s\0%]")

PassageIds = Mapping[str, Sequence[str]]
"""For each question's id."""


@dataclass(frozen=True, slots=True)
class RetrievalQuality:
    success: Mapping[int, Estimate]
    """Of all questions with gold evidence, the share that have some in the top k."""
    measures: Mapping[str, Estimate]
    """Over the questions whose gold evidence is in the index, as TREC's tools count."""
    not_indexed: tuple[str, ...]


def gold_rank(ranking: Sequence[str], relevant: Sequence[str]) -> int | None:
    return next((rank for rank, found in enumerate(ranking, 1) if found in relevant), None)


def measure_retrieval(rankings: PassageIds, relevant: PassageIds) -> RetrievalQuality:
    """`relevant` has every question with gold evidence; an empty entry means it is not indexed."""
    ranks = [gold_rank(rankings[question], ids) for question, ids in relevant.items()]
    return RetrievalQuality(
        {k: share([rank is not None and rank <= k for rank in ranks]) for k in CUTOFFS},
        _standard_measures(rankings, relevant) if any(relevant.values()) else {},
        tuple(question for question, ids in relevant.items() if not ids),
    )


def trec_run(rankings: PassageIds) -> Iterator[str]:
    # Scores count down by rank: TREC's tools sort by score, and would reorder a tie.
    for question, ranking in rankings.items():
        for rank, passage in enumerate(ranking, 1):
            score = len(ranking) + 1 - rank
            yield f"{trec_token(question)} Q0 {trec_token(passage)} {rank} {score} textbook-qa\n"


def trec_qrels(relevant: PassageIds) -> Iterator[str]:
    for question, passages in relevant.items():
        for passage in passages:
            yield f"{trec_token(question)} 0 {trec_token(passage)} 1\n"


def _standard_measures(rankings: PassageIds, relevant: PassageIds) -> dict[str, Estimate]:
    import ir_measures

    # Measured from the exported lines, so that the files and the figures cannot disagree.
    qrels = list(ir_measures.read_trec_qrels("".join(trec_qrels(relevant))))
    run = list(ir_measures.read_trec_run("".join(trec_run(rankings)) or "\n"))
    names = {ir_measures.parse_measure(measure): name for name, measure in _MEASURES.items()}
    values: defaultdict[str, list[float]] = defaultdict(list)
    for metric in ir_measures.iter_calc(list(names), qrels, run):
        values[names[metric.measure]].append(metric.value)
    return {name: mean(values[name]) for name in _MEASURES}


def trec_token(name: str) -> str:
    return _UNSAFE_IN_TREC.sub(lambda match: quote(match[0]), name) or "%"
