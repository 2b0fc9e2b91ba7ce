"""An evaluation as metrics.json, and as a log line for each question."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from pipeline.evaluation.causes import Cause, History
from pipeline.evaluation.experiment import Evaluation
from pipeline.evaluation.figures import Comparison, Run
from pipeline.evaluation.reports.tables import notes
from pipeline.evaluation.retrieval_quality import RetrievalQuality, gold_rank
from pipeline.evaluation.settings import Evidence
from pipeline.evaluation.statistics import Estimate
from pipeline.exams import item_to_json

Json = dict[str, Any]


def metrics_to_json(evaluation: Evaluation) -> Json:
    options = evaluation.options
    return {
        "runs": [_run(run) for run in evaluation.runs.values()],
        "comparisons": [_comparison(comparison) for comparison in evaluation.comparisons],
        "groups": {
            grouping.field: [
                {"value": value, **_run(run)}
                for value, runs in grouping.runs.items()
                for run in runs
            ]
            for grouping in evaluation.groupings
        },
        "retrieval": _retrieval(evaluation.retrieval) if evaluation.retrieval else None,
        "left_out": {
            "unkeyed": evaluation.unkeyed,
            "voided": evaluation.voided,
            "settings": [setting.name for setting in evaluation.empty_settings],
        },
        "notes": notes(evaluation),
        "options": {
            **asdict(options.switches),
            "evidence_tokens": options.evidence_tokens,
            "min_confidence": options.min_confidence,
            "clues": evaluation.clues,
        },
        "versions": evaluation.versions,
    }


def history_to_json(history: History) -> Json:
    ranking = history.trials[Evidence.RETRIEVED].ranking
    return item_to_json(history.case.item) | {
        "negated": history.case.negated,
        "all_or_none": history.case.catch_all,
        "gold_passages": history.relevant,
        "gold_rank": gold_rank(ranking, history.relevant),
        "readings": {evidence: _reading(history, evidence) for evidence in history.trials},
    }


def _reading(history: History, evidence: Evidence) -> Json:
    trial = history.trials[evidence]
    return {
        "evidence": [{"passage": seen.passage.id, "text": seen.text} for seen in trial.seen],
        "answers": {
            method: {
                "answer": outcome.answer.answer,
                "correct": outcome.right,
                "cause": history.cause(evidence, method),
                "rule": outcome.answer.rule,
                "confidence": round(outcome.answer.confidence, 4),
                "scores": [round(score, 4) for score in outcome.answer.scores],
                "flags": outcome.answer.flags,
                **({"clue": outcome.answer.clue} if outcome.answer.clue else {}),
            }
            for method, outcome in trial.outcomes.items()
        },
    }


def _run(run: Run) -> Json:
    return {
        **_name(run),
        **_estimate(run.accuracy, "accuracy"),
        "correct": sum(run.right),
        "abstained": run.causes[Cause.ABSTAINED],
        "calibration_error": run.calibration_error,
        "confident_half_accuracy": run.confident_half_accuracy,
        "by_type": {kind: _estimate(found, "accuracy") for kind, found in run.by_type.items()},
        "causes": {cause: run.causes[cause] for cause in Cause},
    }


def _comparison(comparison: Comparison) -> Json:
    test = comparison.test
    return {
        "first": _name(comparison.first),
        "second": _name(comparison.second),
        **_estimate(test.difference, "difference"),
        "only_first": test.only_first,
        "only_second": test.only_second,
        "p_value": test.p_value,
    }


def _retrieval(quality: RetrievalQuality) -> Json:
    measures = {f"success@{k}": found for k, found in quality.success.items()}
    measures |= quality.measures
    return {name: _estimate(found, "value") for name, found in measures.items()} | {
        "gold_not_indexed": quality.not_indexed
    }


def _name(run: Run) -> Json:
    return {"method": run.method, "setting": run.setting.name}


def _estimate(estimate: Estimate, name: str) -> Json:
    return {"n": estimate.n, name: estimate.value, "interval": [estimate.low, estimate.high]}
