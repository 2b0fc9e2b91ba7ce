"""An evaluation's tables and notes, in the words that the terminal and the page share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.evaluation.causes import Cause
from pipeline.evaluation.experiment import Evaluation
from pipeline.evaluation.figures import Comparison
from pipeline.evaluation.settings import GSE1, LSE, Setting
from pipeline.evaluation.statistics import Estimate
from pipeline.records import QuestionType

_IDS_NAMED = 5


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def with_interval(estimate: Estimate, sign: str = "") -> str:
    value, low, high = (f"{x:{sign}.3f}" for x in (estimate.value, estimate.low, estimate.high))
    return f"{value} [{low}, {high}]"


def accuracy_table(evaluation: Evaluation, settings: Sequence[Setting]) -> Table:
    runs, methods = evaluation.runs, evaluation.methods
    return Table(
        "Accuracy [95% interval]",
        ["method", *(f"{s.name} (n={runs[methods[0], s].accuracy.n})" for s in settings)],
        [[m, *(with_interval(runs[m, s].accuracy) for s in settings)] for m in methods],
    )


def group_tables(evaluation: Evaluation) -> list[Table]:
    return [
        Table(
            f"Accuracy by {grouping.field} [95% interval]",
            [grouping.field, "method", "setting", "n", "accuracy"],
            [
                [
                    "(none)" if value is None else value,
                    run.method,
                    run.setting.name,
                    str(run.accuracy.n),
                    with_interval(run.accuracy),
                ]
                for value, runs in grouping.runs.items()
                for run in runs
                if run.setting in (GSE1, LSE)
            ],
        )
        for grouping in evaluation.groupings
    ]


def evidence_tests(evaluation: Evaluation) -> Table:
    return Table(
        "One kind of evidence against another, on the same questions (McNemar's exact test)",
        ["method", "settings", "n", "difference", "won/lost", "p"],
        [
            [c.first.method, f"{c.first.setting.name} - {c.second.setting.name}", *_test(c)]
            for c in evaluation.comparisons
            if c.first.method is c.second.method
        ],
    )


def method_tests(evaluation: Evaluation) -> Table:
    baseline = evaluation.methods[0]
    return Table(
        f"Each method against {baseline} (McNemar's exact test)",
        ["method", "setting", "n", "difference", "won/lost", "p"],
        [
            [c.first.method, setting.name, *_test(c)]
            for setting in (GSE1, LSE)
            for c in evaluation.comparisons
            if c.first.setting is setting is c.second.setting and c.second.method is baseline
        ],
    )


def cause_table(evaluation: Evaluation) -> Table:
    counts = [evaluation.runs[method, LSE].causes for method in evaluation.methods]
    return Table(
        "Causes of error in LSE",
        ["cause", *evaluation.methods],
        [
            [cause.meaning, *(str(count[cause]) for count in counts)]
            for cause in Cause
            if any(count[cause] for count in counts)
        ],
    )


def retrieval_table(evaluation: Evaluation) -> Table:
    figures: dict[str, Estimate] = {}
    if quality := evaluation.retrieval:
        figures = {f"gold evidence among the top {k}": v for k, v in quality.success.items()}
        figures |= quality.measures
    return Table(
        "Retrieval from the textbooks",
        ["measure", "n", "value [95% interval]"],
        [[name, str(found.n), with_interval(found)] for name, found in figures.items()],
    )


def confidence_table(evaluation: Evaluation) -> Table:
    runs = [evaluation.runs[method, LSE] for method in evaluation.methods]
    return Table(
        "Confidence in LSE",
        ["method", "answered", "abstained", "calibration error", "accuracy of the confident half"],
        [
            [
                run.method,
                str(run.accuracy.n - run.causes[Cause.ABSTAINED]),
                str(run.causes[Cause.ABSTAINED]),
                *(
                    "-" if figure is None else f"{figure:.3f}"
                    for figure in (run.calibration_error, run.confident_half_accuracy)
                ),
            ]
            for run in runs
        ],
    )


def notes(evaluation: Evaluation) -> list[str]:
    """What was left out, and what is counted that the paper does not count."""
    cases = [history.case for history in evaluation.histories]
    retrieval = evaluation.retrieval
    about = {
        "Left out, having no key": evaluation.unkeyed,
        "Left out, being voided": evaluation.voided,
        "Not in GSE1, as no gold evidence exists": [c.id for c in cases if c.item.evidence == ()],
        "Not in GSE1, having no `evidence` field": [c.id for c in cases if c.item.evidence is None],
        "Gold evidence in no indexed textbook, so a miss in the top k and not in recall, MRR or "
        "nDCG": retrieval.not_indexed if retrieval else (),
    }
    lines = [f"{what}: {_some(ids)}." for what, ids in about.items() if ids]
    if empty := evaluation.empty_settings:
        lines.append(f"No question belongs to {', '.join(setting.name for setting in empty)}.")
    if not retrieval:
        lines.append("Retrieval is not measured: no question has gold evidence.")
    types = Counter(case.item.question.type for case in cases)
    if types.keys() != {QuestionType.SINGLE}:
        counts = ", ".join(f"{count} {kind}" for kind, count in types.items())
        lines.append(f"Every type is counted ({counts}); metrics.json gives each apart.")
    if any(run.causes[Cause.ABSTAINED] for run in evaluation.runs.values()):
        lines.append("Abstentions count as wrong.")
    return lines


def _some(ids: Sequence[str]) -> str:
    named = f" ({', '.join(ids)})" if len(ids) <= _IDS_NAMED else ""
    return f"{len(ids)} question{'s' * (len(ids) > 1)}{named}"


def _test(comparison: Comparison) -> list[str]:
    test = comparison.test
    return [
        str(test.difference.n),
        with_interval(test.difference, "+"),
        f"{test.only_first}/{test.only_second}",
        "<0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}",
    ]
