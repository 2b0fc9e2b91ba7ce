"""The whole comparison: one reader pass for each kind of evidence, then every figure."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.answering.answerer import Answerer, Settings
from pipeline.errors import InputError
from pipeline.evaluation.causes import History
from pipeline.evaluation.figures import Comparison, Run, compare, summarise
from pipeline.evaluation.groups import Grouping, check_fields, group
from pipeline.evaluation.relevance import relevant_passages
from pipeline.evaluation.retrieval_quality import PassageIds, RetrievalQuality, measure_retrieval
from pipeline.evaluation.settings import SETTINGS, Case, Evidence, Setting
from pipeline.evaluation.trials import Trial, try_cases
from pipeline.evidence.sources import EvidenceSource
from pipeline.index.shelf import Catalogue
from pipeline.progress import Progress, unwatched
from pipeline.records import Item
from pipeline.selection.decision import Method
from pipeline.words import Words, verbatim

_FINDING_GOLD = Words("finding gold", "尋找標註的依據")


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
    groupings: tuple[Grouping, ...]
    versions: Mapping[str, str]
    clues: bool

    @property
    def settings(self) -> list[Setting]:
        return [setting for setting in SETTINGS if (self.methods[0], setting) in self.runs]


def check_questions(items: Sequence[Item], file: Path, group_by: Sequence[str]) -> None:
    """Refuse, before any work is done, questions that `evaluate` cannot measure."""
    if not any(item.key and item.key.accepted for item in items):
        raise InputError(
            Words(
                "No question has a key to be scored against.", "沒有任何題目附有解答，無法評分。"
            ),
            verbatim(file),
            Words(
                "Give a file of keys, or only answer them.",
                "請提供解答檔，或只作答。",
                ("key",),
                "answer",
            ),
        )
    check_fields(group_by, items)


def evaluate(
    items: Sequence[Item],
    answerer: Answerer,
    sources: Mapping[Evidence, EvidenceSource],
    shelf: Catalogue,
    *,
    methods: Sequence[Method],
    group_by: Sequence[str] = (),
    versions: Mapping[str, str],
    clues: bool = False,
    progress: Progress = unwatched,
) -> Evaluation:
    """Read the questions with each of `sources`. Gold passages are looked for on `shelf`."""
    cases = [Case.of(item) for item in items if item.key and item.key.accepted]
    with_gold = [case for case in cases if case.has_gold]
    kinds = [kind for kind in Evidence if kind in sources]
    trials: dict[str, dict[Evidence, Trial]] = {case.id: {} for case in cases}
    for kind in kinds:
        if chosen := with_gold if kind is Evidence.GOLD else cases:
            reading = replace(answerer, source=sources[kind])
            tried = try_cases(reading, chosen, methods)
            for case, trial in zip(progress(chosen, kind.step), tried, strict=True):
                trials[case.id][kind] = trial
    relevant = {
        case.id: tuple(relevant_passages(shelf, case.item))
        for case in (progress(with_gold, _FINDING_GOLD) if with_gold else ())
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
        groupings=tuple(group(name, subsets, methods) for name in dict.fromkeys(group_by)),
        versions=versions,
        clues=clues,
    )


def rankings_of(histories: Iterable[History]) -> PassageIds:
    return {history.case.id: history.trials[Evidence.RETRIEVED].ranking for history in histories}
