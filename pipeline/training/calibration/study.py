"""Fit a calibration, and measure it by cross-validation over lessons."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.answering.answerer import Answerer, Reading
from pipeline.errors import InputError
from pipeline.evaluation.confidence import calibration_error, confident_half_accuracy
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import GoldEvidence, RetrievedEvidence
from pipeline.planning.plan import Plan
from pipeline.progress import Progress, unwatched
from pipeline.records import Answer, Evidence, Item, Source
from pipeline.selection.calibration import Calibration
from pipeline.selection.decision import Method
from pipeline.selection.features import Group
from pipeline.training.calibration.cases import Observation, ranking_cases
from pipeline.training.calibration.fitting import LEAST_CASES, fit_calibration, refit
from pipeline.training.calibration.question_sets import QuestionSet
from pipeline.words import Words, verbatim

FOLDS = 5


@dataclass(frozen=True, slots=True)
class Figures:
    n: int
    accuracy: float
    calibration_error: float
    confident_half: float

    @classmethod
    def of(cls, answered: Iterable[tuple[Item, Answer]]) -> Figures:
        outcomes = [(made.confidence, bool(item.grade(made.answer))) for item, made in answered]
        accuracy = sum(right for _, right in outcomes) / len(outcomes)
        return cls(
            len(outcomes), accuracy, calibration_error(outcomes), confident_half_accuracy(outcomes)
        )


class Study:
    """Sets of questions in folds of whole lessons. No answer uses weights fitted on its fold."""

    def __init__(
        self, answerer: Answerer, sets: Sequence[QuestionSet], progress: Progress = unwatched
    ) -> None:
        self._answerer, model = answerer, answerer.model
        items = {item.question.id: item for one in sets for item in one.items}
        if len(items) < 2 * LEAST_CASES:
            raise InputError(
                Words(
                    f"Calibration needs at least {2 * LEAST_CASES} questions with keys, and there "
                    f"are {len(items)}.",
                    f"校準至少需要 {2 * LEAST_CASES} 題有答案的題目，目前只有 {len(items)} 題。",
                )
            )
        self._folds = folds_of(items.values())
        cases = [
            (self._fold(item), case)
            for one in sets
            if one.ranks
            for item in one.items
            for case in ranking_cases(item, one.index_for(item), model.rarity)
        ]
        self._starts = [
            refit(model.calibration, (), ranking=(case for fold, case in cases if fold != held_out))
            for held_out in range(FOLDS + 1)  # the last holds nothing out
        ]
        self.readings = {one.name: list(self._read(one, progress)) for one in sets}
        self._observed = [
            Observation(item, reading, self._fold(item))
            for one in sets
            if not one.only_measured
            for item, reading in self.readings[one.name]
            if reading.signs
        ]

    def fit(self, held_out: int = FOLDS, without: Collection[Group] = ()) -> Calibration:
        seen = [one for one in self._observed if one.fold != held_out]
        return fit_calibration(self._starts[held_out], seen, without)

    def cross_validate(
        self, without: Collection[Group] = ()
    ) -> dict[str, list[tuple[Item, Answer]]]:
        """Each set's questions, answered by the calibration that the other folds give."""
        model = self._answerer.model
        answerers = [
            replace(self._answerer, model=replace(model, calibration=self.fit(fold, without)))
            for fold in range(FOLDS)
        ]
        return {
            name: [
                (item, answerers[self._fold(item)].decide(reading, Method.DEFAULT))
                for item, reading in readings
            ]
            for name, readings in self.readings.items()
        }

    def _read(self, questions: QuestionSet, progress: Progress) -> Iterator[tuple[Item, Reading]]:
        rarity, items = self._answerer.model.rarity, questions.items
        by_id = {item.question.id: item for item in items}

        def find(plan: Plan) -> list[Evidence]:
            item = by_id[plan.question.id]
            if questions.index is None:
                return GoldEvidence([item]).find(plan)
            ranking = self._starts[self._fold(item)].ranking
            index = questions.index_for(item)
            return RetrievedEvidence(index, rarity, ranking, questions.sources).find(plan)

        answerer = replace(self._answerer, source=_Finding(find))
        readings = answerer.read(item.question for item in items)
        return zip(progress(items, verbatim(questions.name)), readings, strict=True)

    def _fold(self, item: Item) -> int:
        return self._folds[item.question.id]


def recall(readings: Iterable[tuple[Item, Reading]], k: int) -> float | None:
    """The share of questions with gold evidence that have some in the top k textbook passages."""
    found = []
    for item, reading in readings:
        if item.evidence:
            hits = [hit for hit in reading.hits if hit.passage.source is Source.TEXTBOOK]
            found.append(any(holds_gold(hit.passage.text, item.evidence) for hit in hits[:k]))
    return sum(found) / len(found) if found else None


@dataclass(frozen=True, slots=True)
class _Finding:
    by: Callable[[Plan], list[Evidence]]

    def find(self, plan: Plan) -> list[Evidence]:
        return self.by(plan)


def lesson_of(item: Item) -> str:
    return item.lesson or item.question.id


def folds_of(items: Collection[Item]) -> dict[str, int]:
    """By question id. A sole lesson is split, since holding it out would leave nothing to fit."""
    groups = {item.question.id: lesson_of(item) for item in items}
    if len(set(groups.values())) == 1:
        groups = {id_: id_ for id_ in groups}
    numbers = {group: number for number, group in enumerate(sorted(set(groups.values())))}
    return {id_: numbers[group] % FOLDS for id_, group in groups.items()}
