"""Fit a calibration, and measure it by cross-validation over lessons."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from pipeline.answering.answerer import Answerer
from pipeline.errors import InputError
from pipeline.evaluation.confidence import calibration_error, confident_half_accuracy
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import (
    INDEXED_SOURCES,
    EvidenceSource,
    GoldEvidence,
    RetrievedEvidence,
)
from pipeline.index.opened import Index
from pipeline.planning.derived import derive_statement
from pipeline.planning.plan import Plan
from pipeline.readers.base import Scores
from pipeline.records import Hit, Item, Source
from pipeline.selection.calibration import Calibration, Weights
from pipeline.training.calibration.cases import Observation, ranking_cases
from pipeline.training.calibration.log_linear import Case, fit

FOLDS = 5
SETTINGS = GOLD, RETRIEVED, STATEMENTS = "GSE1", "LSE", "true/false"
_LEAST_CASES = 30


@dataclass(frozen=True, slots=True)
class Figures:
    n: int
    accuracy: float
    calibration_error: float
    confident_half: float

    @classmethod
    def of(cls, outcomes: Sequence[tuple[float, bool]]) -> Figures:
        accuracy = sum(right for _, right in outcomes) / len(outcomes)
        return cls(
            len(outcomes), accuracy, calibration_error(outcomes), confident_half_accuracy(outcomes)
        )


class Study:
    """Questions in folds of whole lessons. No figure uses weights that were fitted on its fold.

    A part of the calibration for which the questions hold too few cases keeps the answerer's.
    `without` and `ranking_without` name features to leave out, for ablations.
    """

    def __init__(
        self,
        answerer: Answerer,
        index: Index,
        items: Sequence[Item],
        ranking_without: Collection[str] = (),
    ) -> None:
        self._answerer, self._index = answerer, index
        self._items = [item for item in items if item.key and item.key.accepted]
        if len(self._items) < 2 * _LEAST_CASES:
            raise InputError(
                f"Calibration needs at least {2 * _LEAST_CASES} questions with keys, and there "
                f"are {len(self._items)}."
            )
        lessons = sorted({item.lesson or item.question.id for item in self._items})
        fold_of = {lesson: number % FOLDS for number, lesson in enumerate(lessons)}
        self._folds = {i.question.id: fold_of[i.lesson or i.question.id] for i in self._items}
        cases = [
            (self._fold(i), case.without(ranking_without))
            for i in self._items
            for case in ranking_cases(i, index)
        ]
        start = answerer.calibration.ranking
        self._rankings = [
            _fit_or_keep([case for fold, case in cases if fold != held_out], start)
            for held_out in range(FOLDS + 1)  # the last holds nothing out
        ]

    def observe(
        self, setting: str, sources: Collection[Source] = INDEXED_SOURCES
    ) -> list[Observation]:
        items = self._items
        source: EvidenceSource = _ByFold(
            [RetrievedEvidence(self._index, weights, sources) for weights in self._rankings],
            self._folds,
        )
        if setting == GOLD:
            items, source = [item for item in items if item.evidence], GoldEvidence(items)
        elif setting == STATEMENTS:
            items = list(_balanced_statements(item for item in items if item.evidence))
        readings = replace(self._answerer, source=source).read(item.question for item in items)
        return [
            Observation(item, reading)
            for item, reading in zip(tqdm(items, desc=setting, disable=None), readings, strict=True)
            if isinstance(reading.scores, Scores)
        ]

    def fit(
        self, observed: Sequence[Observation], held_out: int = FOLDS, without: Collection[str] = ()
    ) -> Calibration:
        seen = [one for one in observed if self._fold(one.item) != held_out]
        start = self._answerer.calibration

        def part(cases_of: Callable[[Observation], Iterable[Case]], kept: Weights) -> Weights:
            cases = [case.without(without) for one in seen for case in cases_of(one)]
            return _fit_or_keep(cases, kept)

        holds = part(Observation.holds, start.holds)
        return Calibration(
            self._rankings[held_out],
            part(Observation.choice, start.choice),
            holds,
            part(Observation.statement, start.statement),
            part(Observation.all_of_the_above, start.all_of_the_above),
            part(lambda one: one.none_of_the_above(holds), start.none_of_the_above),
        )

    def outcomes(
        self, observed: Sequence[Observation], by_fold: Sequence[Calibration]
    ) -> list[tuple[float, bool]]:
        answerers = [replace(self._answerer, calibration=calibration) for calibration in by_fold]
        answers = (answerers[self._fold(one.item)].decide(one.reading) for one in observed)
        return [
            (answer.confidence, bool(one.item.grade(answer.answer)))
            for one, answer in zip(observed, answers, strict=True)
        ]

    def _fold(self, item: Item) -> int:
        return self._folds[item.question.id]


def recall(observed: Sequence[Observation], k: int) -> float | None:
    """The share of questions with gold evidence that have some in the top k textbook passages."""
    found = []
    for one in observed:
        if one.item.evidence:
            hits = [hit for hit in one.reading.hits if hit.passage.source is Source.TEXTBOOK]
            found.append(any(holds_gold(hit.passage.text, one.item.evidence) for hit in hits[:k]))
    return sum(found) / len(found) if found else None


@dataclass(frozen=True, slots=True)
class _ByFold:
    sources: Sequence[EvidenceSource]
    folds: dict[str, int]

    def find(self, plan: Plan) -> list[Hit]:
        return self.sources[self.folds[plan.question.id]].find(plan)


def _balanced_statements(items: Iterable[Item]) -> Iterator[Item]:
    chance, truth = random.Random(0), True
    for item in items:
        if statement := derive_statement(item, truth, chance):
            truth = not truth
            yield statement


def _fit_or_keep(cases: Sequence[Case], kept: Weights) -> Weights:
    return fit(cases) if len(cases) >= _LEAST_CASES else kept
