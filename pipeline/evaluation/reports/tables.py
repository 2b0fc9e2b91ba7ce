"""An evaluation's tables and notes, in the words that the terminal and the page share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pipeline.evaluation.causes import Cause
from pipeline.evaluation.experiment import Evaluation
from pipeline.evaluation.figures import Comparison
from pipeline.evaluation.settings import GSE1, LSE, Evidence, Setting
from pipeline.evaluation.statistics import Estimate
from pipeline.records import QuestionType

_IDS_NAMED = 5
_ONLY_WITH = {
    "right only with gold": {"gold": "right", "outcome": "wrong"},
    "right only with retrieved": {"gold": "wrong", "outcome": "right"},
}


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    links: Mapping[tuple[int, int], Mapping[str, str]] = field(default_factory=dict)
    """By row and column, the page's filters that list the questions which a cell counts."""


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


def evidence_tests(evaluation: Evaluation) -> list[Table]:
    """One for each pair of settings, so that the columns can name the evidence."""
    pairs: dict[tuple[Setting, Setting], list[Comparison]] = {}
    for c in evaluation.comparisons:
        if c.first.method is c.second.method:
            pairs.setdefault((c.first.setting, c.second.setting), []).append(c)
    return [_evidence_test(*pair, comparisons) for pair, comparisons in pairs.items()]


def _evidence_test(first: Setting, second: Setting, comparisons: Sequence[Comparison]) -> Table:
    header = ["method", *_test_header(first.evidence, second.evidence)]
    return Table(
        f"{first.name} minus {second.name}, on the same questions (McNemar's exact test)",
        header,
        [[c.first.method, *_test(c)] for c in comparisons],
        {
            (row, header.index(column)): {"method": c.first.method, **filters}
            for row, c in enumerate(comparisons)
            for column, filters in _ONLY_WITH.items()
            if first.evidence is Evidence.GOLD
        },
    )


def method_tests(evaluation: Evaluation) -> Table:
    baseline = evaluation.methods[0]
    return Table(
        f"Each method against {baseline} (McNemar's exact test)",
        ["method", "setting", *_test_header("it", baseline)],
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


def _test_header(first: str, second: str) -> list[str]:
    return ["n", "difference", f"right only with {first}", f"right only with {second}", "p"]


def _test(comparison: Comparison) -> list[str]:
    test = comparison.test
    return [
        str(test.difference.n),
        with_interval(test.difference, "+"),
        str(test.only_first),
        str(test.only_second),
        "<0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}",
    ]
