"""An evaluation for a terminal."""

from __future__ import annotations

from pipeline.evaluation.experiment import Evaluation
from pipeline.evaluation.reports import tables

_SETTINGS_ACROSS = 4


def describe_evaluation(evaluation: Evaluation) -> str:
    settings = evaluation.settings
    shown = [
        *(
            tables.accuracy_table(evaluation, settings[start : start + _SETTINGS_ACROSS])
            for start in range(0, len(settings), _SETTINGS_ACROSS)
        ),
        *tables.group_tables(evaluation),
        *tables.evidence_tests(evaluation),
        tables.method_tests(evaluation),
        tables.cause_table(evaluation),
        tables.retrieval_table(evaluation),
        tables.confidence_table(evaluation),
    ]
    key = [f"{setting.name}: {setting.meaning}." for setting in settings]
    blocks = [*(_aligned(table) for table in shown if table.rows), key, tables.notes(evaluation)]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _aligned(table: tables.Table) -> list[str]:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [table.title, *("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)]
