"""Accuracy for each method in each setting, and the tests between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from pipeline.evaluation.causes import Cause, History
from pipeline.evaluation.confidence import calibration_error, confident_half_accuracy
from pipeline.evaluation.settings import ABLATIONS, GSE1, LSE, LSE_SE1, Setting
from pipeline.evaluation.statistics import Estimate, PairedTest, paired_test, share
from pipeline.records import QuestionType
from pipeline.selection.decision import Method

_SAME_QUESTIONS = ((GSE1, LSE_SE1), *((LSE, ablation) for ablation in ABLATIONS))


@dataclass(frozen=True, slots=True)
class Run:
    method: Method
    setting: Setting
    right: tuple[bool, ...]
    accuracy: Estimate
    by_type: Mapping[QuestionType, Estimate]
    causes: Counter[Cause]
    calibration_error: float | None
    """This and the next are over the answered questions; None if there are none."""
    confident_half_accuracy: float | None


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two runs on the same questions, which differ in their method or in their evidence."""

    first: Run
    second: Run
    test: PairedTest


def summarise(method: Method, setting: Setting, histories: Sequence[History]) -> Run:
    outcomes = [history.trials[setting.evidence].outcomes[method] for history in histories]
    right = tuple(outcome.right for outcome in outcomes)
    by_type: dict[QuestionType, list[bool]] = {}
    for history, is_right in zip(histories, right, strict=True):
        by_type.setdefault(history.case.item.question.type, []).append(is_right)
    answered = [(o.answer.confidence, o.right) for o in outcomes if o.answer.answer is not None]
    return Run(
        method,
        setting,
        right,
        share(right),
        {kind: share(grades) for kind, grades in by_type.items()},
        Counter(filter(None, (history.cause(setting.evidence, method) for history in histories))),
        calibration_error(answered) if answered else None,
        confident_half_accuracy(answered) if answered else None,
    )


def compare(runs: Sequence[Run]) -> Iterator[Comparison]:
    for earlier, later in combinations(runs, 2):
        if earlier.setting is later.setting:
            # The baseline comes first in Table 6, so a gain over it is positive.
            yield Comparison(later, earlier, paired_test(later.right, earlier.right))
        elif earlier.method is later.method and (earlier.setting, later.setting) in _SAME_QUESTIONS:
            yield Comparison(earlier, later, paired_test(earlier.right, later.right))
