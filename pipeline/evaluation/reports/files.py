"""The folder that an evaluation is written to."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from pipeline.errors import InputError
from pipeline.evaluation.experiment import Evaluation, rankings_of
from pipeline.evaluation.reports.metrics import history_to_json, metrics_to_json
from pipeline.evaluation.reports.page import render_evaluation
from pipeline.evaluation.retrieval_quality import trec_qrels, trec_run
from pipeline.files import json_lines, refuse_to_overwrite, replacing
from pipeline.words import Words, verbatim

METRICS, REPORT, LOG, RUN, QRELS = FILES = (
    "metrics.json",
    "report.html",
    "log.jsonl",
    "run.trec",
    "qrels.trec",
)


def check_folder(folder: Path, inputs: Sequence[Path | None]) -> None:
    """Refuse, before any work is done, a folder that `write_evaluation` must not write to."""
    remedy = Words("Name another folder.", "請指定別的資料夾。", ("output",))
    for path in (folder, *folder.parents):
        if path.exists() and not path.is_dir():
            raise InputError(Words("This is a file.", "這是檔案。"), verbatim(path), remedy)
    for path in (folder / name for name in FILES):
        refuse_to_overwrite(path, inputs)
        if path.is_dir():
            what = Words("This is a folder and would be overwritten.", "這是資料夾，會被覆寫。")
            raise InputError(what, verbatim(path), remedy)


def write_evaluation(folder: Path, evaluation: Evaluation) -> None:
    histories = evaluation.histories
    metrics = json.dumps(metrics_to_json(evaluation), ensure_ascii=False, indent=2)
    contents: dict[str, Iterable[str]] = {
        METRICS: [metrics, "\n"],
        REPORT: render_evaluation(evaluation),
        LOG: json_lines(map(history_to_json, histories)),
        RUN: trec_run(rankings_of(histories)),
        QRELS: trec_qrels({history.case.id: history.relevant for history in histories}),
    }
    # No file takes its place until all are written, and metrics.json is then the last to appear.
    with ExitStack() as stack:
        for name, pieces in contents.items():
            scratch = stack.enter_context(replacing(folder / name))
            with scratch.open("w", encoding="utf-8", errors="replace", newline="") as file:
                file.writelines(pieces)
