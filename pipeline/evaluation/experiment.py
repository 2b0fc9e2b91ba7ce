"""The whole comparison: one reader pass for each kind of evidence, then every figure."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pipeline.answering.answerer import Answerer, Settings
from pipeline.evaluation.causes import History
from pipeline.evaluation.figures import Comparison, Run, compare, summarise
from pipeline.evaluation.relevance import relevant_passages
from pipeline.evaluation.retrieval_quality import PassageIds, RetrievalQuality, measure_retrieval
from pipeline.evaluation.settings import SETTINGS, Case, Evidence, Setting
from pipeline.evaluation.trials import Trial, try_cases
from pipeline.evidence.sources import EvidenceSource, GoldEvidence, NoEvidence, RetrievedEvidence
from pipeline.records import Item, Source
from pipeline.selection.decision import Method

if TYPE_CHECKING:
    from pipeline.index.opened import Index

SOLE_SOURCE = {Evidence.TEXTBOOK_ONLY: Source.TEXTBOOK, Evidence.WIKIPEDIA_ONLY: Source.WIKIPEDIA}

Progress = Callable[[Sequence[Case], str], Iterable[Case]]
"""Given a step's cases and its name, yields the cases."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    options: Settings
    methods: tuple[Method, ...]
    histories: tuple[History, ...]
    runs: Mapping[tuple[Method, Setting], Run]
    comparisons: tuple[Comparison, ...]
    retrieval: RetrievalQuality | None
    """None when no question has gold evidence."""
    unkeyed: tuple[str, ...]
    voided: tuple[str, ...]
    empty_settings: tuple[Setting, ...]

    @property
    def settings(self) -> list[Setting]:
        return [setting for setting in SETTINGS if (self.methods[0], setting) in self.runs]


def evaluate(
    items: Sequence[Item],
    answerer: Answerer,
    index: Index,
    methods: Sequence[Method],
    ablations: Collection[Evidence] = (),
    progress: Progress = lambda cases, step: cases,
) -> Evaluation:
    """`answerer` retrieves from `index`; the other settings change only its source."""
    cases = [Case.of(item) for item in items if item.key and item.key.accepted]
    with_gold = [case for case in cases if case.has_gold]
    kinds = [kind for kind in Evidence if kind in (Evidence.GOLD, Evidence.RETRIEVED, *ablations)]
    trials: dict[str, dict[Evidence, Trial]] = {case.id: {} for case in cases}
    for kind in kinds:
        if chosen := with_gold if kind is Evidence.GOLD else cases:
            reading = replace(answerer, source=_source(kind, items, answerer, index))
            tried = try_cases(reading, chosen, methods)
            for case, trial in zip(progress(chosen, kind.value), tried, strict=True):
                trials[case.id][kind] = trial
    relevant = {
        case.id: tuple(relevant_passages(index, case.item))
        for case in (progress(with_gold, "finding gold") if with_gold else ())
    }
    histories = tuple(History(case, trials[case.id], relevant.get(case.id, ())) for case in cases)
    subsets = {
        setting: [history for history in histories if setting.includes(history.case)]
        for setting in SETTINGS
        if setting.evidence in kinds
    }
    runs = {
        (method, setting): summarise(method, setting, subset)
        for method in methods
        for setting, subset in subsets.items()
        if subset
    }
    return Evaluation(
        answerer.settings,
        tuple(methods),
        histories,
        runs,
        tuple(compare(list(runs.values()))),
        measure_retrieval(rankings_of(histories), relevant) if relevant else None,
        unkeyed=tuple(item.question.id for item in items if item.key is None),
        voided=tuple(item.question.id for item in items if item.key and not item.key.accepted),
        empty_settings=tuple(setting for setting, subset in subsets.items() if not subset),
    )


def rankings_of(histories: Iterable[History]) -> PassageIds:
    return {history.case.id: history.trials[Evidence.RETRIEVED].ranking for history in histories}


def _source(
    kind: Evidence, items: Sequence[Item], answerer: Answerer, index: Index
) -> EvidenceSource:
    if kind is Evidence.GOLD:
        return GoldEvidence(items)
    if kind is Evidence.CLOSED_BOOK:
        return NoEvidence()
    if kind in SOLE_SOURCE:
        return RetrievedEvidence(index, answerer.calibration.ranking, [SOLE_SOURCE[kind]])
    return answerer.source
